#include "core/compile/nvrtc_call.h"
#include "core/worker/frames.h"
#include "tests/support/builds.h"
#include "tests/support/child.h"

#include <csignal>
#include <thread>

namespace warpdesk::test {

using namespace std::chrono_literals;

class ProcessTest : public QObject {
    Q_OBJECT

    /// Requests the stop once the child has started a child of its own.
    static std::jthread stopWhenStarted(const Child& child, std::stop_source& source) {
        return std::jthread([&](std::stop_token leave) {
            while (child.started().size() < 2 && !leave.stop_requested())
                std::this_thread::sleep_for(5ms);
            source.request_stop();
        });
    }

    static NvrtcCall nvrtcCall() {
        return {realToolkit().nvrtcLibrary, {{"k.cu", "k.cu", "extern \"C\" __global__ void k() {}"}}};
    }

private Q_SLOTS:
    void passesArgumentsAsTheyAre() {
        const Child child("echo");
        const auto result = run({child.program(), {"a b", "$(id)", "'\"", ""}, "/", {{"ADDED", "é"}}}, {});
        QCOMPARE(result.value().output, "[a b][$(id)]['\"][][/][é]");
        QCOMPARE(result->errors, "complaint\n");
        QCOMPARE(result->exitCode, 7);
    }

    void shownCommandRunsTheSameInAShell() {
        const Child child("echo");
        const Command command{child.program(), {"a b", "$(id)", "it's", "", "plain"}, "/", {{"ADDED", "x y"}}};
        QCOMPARE(run({"sh", {"-c", toString(command)}, "/"}, {}).value().output, run(command, {}).value().output);
    }

    void missingProgram() {
        const auto result = run({"/nonexistent/tool"}, {});
        QVERIFY(!result);
        QCOMPARE(result.error().kind, ErrorKind::Missing);
        WD_VERIFY_CONTAINS(result.error().message, "/nonexistent/tool");
    }

    void crashIsLoggedWithItsLastWords() {
        Log log;
        const auto result = runLogged("tool", {Child("crash").program()}, {}, log);
        QVERIFY(!result);
        QCOMPARE(result.error().message, "crash crashed (Segmentation fault): last words");
        QCOMPARE(log.value(0).output, result.error().message);
    }

    void floodIsCutOff() {
        const Child child("flood");
        const auto result = run({child.program()}, {.maxOutputBytes = 1 << 20});
        QVERIFY(!result);
        WD_VERIFY_CONTAINS(result.error().message, "more than 1 MiB");
        QVERIFY(!child.anyRuns());
    }

    void timeoutEndsTheGroup() {
        const Child child("hang");
        const auto result = run({child.program()}, {.timeout = 500ms});
        QVERIFY(!result);
        QCOMPARE(result.error().kind, ErrorKind::TimedOut);
        QTRY_VERIFY(!child.anyRuns());
    }

    void stopEndsTheGroup() {
        const Child child("hang");
        std::stop_source stop;
        const std::jthread stopper = stopWhenStarted(child, stop);
        const auto result = run({child.program()}, {.stop = stop.get_token()});
        QVERIFY(!result);
        QCOMPARE(result.error().kind, ErrorKind::Stopped);
        QCOMPARE(child.started().size(), 2);
        QTRY_VERIFY(!child.anyRuns());
    }

    void childLeftBehindIsEndedAndNotAwaited() {
        const Child child("leave");
        QCOMPARE(run({child.program()}, {.timeout = 60s}).value().exitCode, 0);
        QCOMPARE(child.started().size(), 2);
        QTRY_VERIFY(!child.anyRuns());
    }

    void framesSurviveAnySplit() {
        const QByteArray frames = encodeFrame("first") + encodeFrame(2);
        QByteArray stream;
        QCborArray received;
        for (const char byte : frames)
            if (const auto frame = takeFrame(stream.append(byte)).value())
                received.append(*frame);
        QCOMPARE(received, QCborArray({"first", 2}));

        stream = encodeFrame(1);
        ++stream[3];
        const auto otherVersion = takeFrame(stream);
        QVERIFY(!otherVersion);
        WD_VERIFY_CONTAINS(otherVersion.error().message, "protocol");
    }

    void badWorkerIsReportedAndReplaced_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("crash") << "NVRTC crashed";
        QTest::newRow("hang") << "NVRTC timed out";
        QTest::newRow("flood") << "something other than its messages";
        QTest::newRow("mute") << "ended with code 1";
    }
    void badWorkerIsReportedAndReplaced() {
        QFETCH(QString, cause);
        const Child child(QTest::currentDataTag());
        Worker worker(child.program());
        const auto reply = worker.call(nvrtcCall(), {.timeout = cause.contains("timed") ? 500ms : 60s});
        QVERIFY(!reply);
        WD_VERIFY_CONTAINS(reply.error().message, cause);
        QTRY_VERIFY(!child.anyRuns());

        QVERIFY(QFile::remove(child.program()) && QFile::link(defaultWorkerProgram(), child.program()));
        WD_VERIFY_CONTAINS(worker.call(nvrtcCall(), {}).value().ptx, ".entry k");
    }

    void stopKillsAWorker() {
        const Child child("hang");
        std::stop_source stop;
        const std::jthread stopper = stopWhenStarted(child, stop);
        Worker worker(child.program());
        const auto reply = worker.call(nvrtcCall(), {.stop = stop.get_token()});
        QVERIFY(!reply);
        QCOMPARE(reply.error().kind, ErrorKind::Stopped);
        QTRY_VERIFY(!child.anyRuns());
    }

    void workerStaysUntilItDies() {
        const Files files;
        const QString wrapper = files.write("worker", "#!/bin/sh\necho $$ >>\"$0.pids\"\nexec " +
                                                          toString(Command{defaultWorkerProgram()}).toUtf8());
        QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::ExeOwner);
        const auto started = [&] { return readFile(wrapper + ".pids").value().trimmed().split('\n'); };
        Worker worker(wrapper);
        QVERIFY(worker.call(nvrtcCall(), {}) && worker.call(nvrtcCall(), {}));
        QCOMPARE(started().size(), 1);

        ::kill(started().first().toInt(), SIGKILL);
        QTRY_VERIFY(readFile("/proc/" + started().first() + "/status").value().contains("(zombie)"));
        QVERIFY(worker.call(nvrtcCall(), {}));
        QCOMPARE(started().size(), 2);
    }
};

WD_REGISTER_TEST(ProcessTest)

} // namespace warpdesk::test

#include "process_test.moc"

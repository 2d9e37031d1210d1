#include "core/device/survey_calls.h"
#include "core/worker/frames.h"
#include "tests/remote/far_side.h"

#include <csignal>
#include <future>

namespace warpdesk::test {

using namespace std::chrono_literals;

/// A link at work, to a relay on this machine.
class LinkTest : public QObject {
    Q_OBJECT

    struct Box {
        explicit Box(const QString& start = "exec \"$@\"")
            : remote{"box",
                     files.writeScript("via", fill("echo $$ >>\"$0.ids\"; export TMPDIR=%1; %2", folder.path(), start)),
                     defaultWorkerProgram()} {
            pipeline.workers.observeLinks(statuses.observer());
        }
        ~Box() { stop.request_stop(); }
        Q_DISABLE_COPY_MOVE(Box)

        [[nodiscard]] QList<int> logins() const { return idsIn(remote.command + ".ids"); }
        WorkerPool& workers() { return pipeline.workers.on(remote); }
        Run run(const RunRequest& request) { return runKernel(request, {environment, pipeline, stop.get_token()}); }

        /// Leaves the result in `endless`.
        [[nodiscard]] bool enterKernel() {
            endless = std::async(std::launch::async, [this] { return run(endlessRun()); });
            const auto hasEnded = [this] { return endless.wait_for(0s) == std::future_status::ready; };
            return QTest::qWaitFor([&] { return folder.isInsideKernel() || hasEnded(); }, 60'000) && !hasEnded();
        }

        Files files;
        FarFolder folder;
        Remote remote;
        Environment environment = environmentOn(remote);
        Statuses statuses;
        Pipeline pipeline;
        std::stop_source stop;
        std::future<Run> endless;
    };

private Q_SLOTS:
    void allPurposesShareOneLoginAndLeaveNothing() {
        Box box;
        auto other = std::async(std::launch::async, [&] { return callOnce(box.workers(), {}, "cuda:1"); });
        QVERIFY(callOnce(box.workers(), {}, "cuda:0") && other.get());
        QVERIFY(!surveyOpenCl(box.workers(), {}).devices.isEmpty());
        QCOMPARE(box.folder.workers().size(), 3);
        QCOMPARE(box.logins().size(), 1);

        box.pipeline.workers.releaseIdle();
        QTRY_VERIFY(!isRunning(box.logins().first()));
        QVERIFY(box.folder.isClean());
    }

    void anIdleLinkEndsAndComesBack() {
        const ScopedVariable idle("WARPDESK_REMOTE_IDLE", "0.3");
        Box box;
        QVERIFY(callOnce(box.workers()));
        QTRY_VERIFY(!isRunning(box.logins().first()));
        QVERIFY(box.statuses.text().endsWith("\nNot connected\n"));
        QVERIFY(callOnce(box.workers()));
        QCOMPARE(box.logins().size(), 2);
    }

    void aBusyLinkIsNeitherIdleNorSilentNorBlocked() {
        const ScopedVariable idle("WARPDESK_REMOTE_IDLE", "0.3");
        const ScopedVariable timeout("WARPDESK_REMOTE_TIMEOUT", "2");
        Box box;
        QVERIFY(box.enterKernel());
        box.pipeline.workers.releaseIdle();
        QCOMPARE(box.endless.wait_for(3s), std::future_status::timeout);
        QVERIFY(callOnce(box.workers()));
        QCOMPARE(box.logins().size(), 1);
    }

    void aStopKillsTheKernelAndKeepsTheLogin() {
        Box box;
        QVERIFY(box.enterKernel());
        box.stop.request_stop();
        QCOMPARE(box.endless.get().failure, ErrorKind::Stopped);
        QTRY_VERIFY(box.folder.isClean());
        QVERIFY(callOnce(box.workers()));
        QCOMPARE(box.logins().size(), 1);
    }

    void aCrashIsNoLostLink() {
        Box box;
        QVERIFY(box.enterKernel());
        ::kill(box.folder.workers().first(), SIGKILL);
        const Run run = box.endless.get();
        QCOMPARE(run.failure, ErrorKind::ToolFailed);
        WD_VERIFY_CONTAINS(describe(run.diagnostics), "on box crashed (Killed)");
        QVERIFY(callOnce(box.workers()));
        QCOMPARE(box.logins().size(), 1);
    }

    void aLostLinkIsNoCrash_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("ended") << SIGTERM;
        QTest::newRow("silent") << SIGSTOP;
    }
    void aLostLinkIsNoCrash() {
        QFETCH(int, number);
        const ScopedVariable timeout("WARPDESK_REMOTE_TIMEOUT", "2");
        Box box;
        QVERIFY(box.enterKernel());
        ::kill(box.logins().first(), number);
        const Run run = box.endless.get();
        ::kill(box.logins().first(), SIGCONT);
        QCOMPARE(run.failure, ErrorKind::Unreachable);
        WD_VERIFY_CONTAINS(describe(run.diagnostics), number == SIGSTOP ? "The link to box dropped: it has gone silent."
                                                                        : "The link to box dropped.");
        QTRY_VERIFY(box.folder.isClean());
        QVERIFY(callOnce(box.workers()));
    }

    void aLinkLostBetweenCallsFailsOnlyTheLeaseThatSpansThem() {
        Box box;
        QVERIFY(callOnce(box.workers()));
        const WorkerPool::Lease held = box.workers().lease("held");
        QVERIFY(held->call(CudaSurveyCall(), {}));
        ::kill(box.logins().first(), SIGTERM);
        QTRY_VERIFY(box.statuses.text().contains("dropped"));
        QVERIFY(callOnce(box.workers()));
        const auto lost = held->call(CudaSurveyCall(), {});
        QVERIFY(!lost && lost.error().kind == ErrorKind::Unreachable);
        QVERIFY(held->call(CudaSurveyCall(), {}));
    }

    void laterOutputOfALoginScriptIsQuoted() {
        Box box(R"((until [ -e "$0.now" ]; do sleep 0.05; done; echo 'You have mail.') & exec "$@")");
        QVERIFY(callOnce(box.workers()));
        box.files.write("via.now", {});
        QTRY_VERIFY(box.statuses.text().contains("writes into the link to box: You have mail."));
    }

    void repliesAreCheckedForSizeAndShape_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const auto data = [](const QByteArray& bytes) { return encodePacket({Packet::Kind::Data, 1, bytes}); };
        const QByteArray huge = encodeFrame({}).first(4) + "\xff\xff\xff\xff";
        QTest::newRow("huge packet") << huge << "larger than 512 KiB";
        QTest::newRow("no packet") << encodeFrame(QCborMap{{"kind", 99}}) << "wrong shape";
        QTest::newRow("huge reply") << data(huge) << "larger than";
        QTest::newRow("wrong reply") << data(encodeFrame(QCborMap{{"reply", QCborMap{{"gpus", 7}}}})) << "wrong shape";
        QTest::newRow("huge float") << data(encodeFrame(QCborMap{{"reply", QCborMap{{"status", 1e30}}}}))
                                    << "wrong shape";
        QTest::newRow("no such status") << data(encodeFrame(QCborMap{{"reply", QCborMap{{"status", 99}}}}))
                                        << "wrong shape";
    }
    void repliesAreCheckedForSizeAndShape() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const Files files;
        const QString welcome = files.write("welcome", encodePacket({Packet::Kind::Welcome, 0, WARPDESK_VERSION}));
        // More than the greeting has come once the call is on its way.
        const QString worker =
            files.writeScript("worker", fill("cat %1; head -c 400 >/dev/null; cat %2; cat >/dev/null", welcome,
                                             files.write("reply", bytes)));
        WorkerPool workers({});
        const CudaSurvey survey = surveyCuda(workers.on(Remote{"box", "env", worker}), {});
        QCOMPARE(survey.status, CudaStatus::Failed);
        WD_VERIFY_CONTAINS(survey.detail, cause);
    }

    void aPlainWorkerExitsMidCallWhenItsInputCloses() {
        const Files files;
        // The driver's start never returns: its library is a pipe that nobody writes to.
        QCOMPARE(run({"mkfifo", {files.path("libcuda.so.1")}}, {}).value().exitCode, 0);
        const auto worker =
            ChildProcess::start({.program = defaultWorkerProgram(), .environment = {{"LD_LIBRARY_PATH", files.path()}}})
                .value();
        worker->send(encodeFrame(QCborMap{{"call", CudaSurveyCall::call}, {"request", toCbor(CudaSurveyCall())}}));
        worker->closeInput();
        QTRY_VERIFY_WITH_TIMEOUT(worker->hasExited(), 30'000);
        while (worker->wait(QDeadlineTimer(1s), {}) == ChildProcess::Event::Progress) {
        }
        QCOMPARE(worker->output(), "");
        QCOMPARE(worker->finish().code, 0);
    }
};

WD_REGISTER_TEST(LinkTest)

} // namespace warpdesk::test

#include "link_test.moc"

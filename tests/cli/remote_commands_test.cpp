#include "tests/cli/program.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

/// --via with `env` as the way to the remote: it can give the far side a driver that this side lacks.
class RemoteCommandsTest : public QObject {
    Q_OBJECT

    const QString withGpu_ = "env " + shellQuoted("LD_LIBRARY_PATH=" + withDouble().first());
    const QStringList sweep_{"sweep",    sourcePath("resources/examples/handwritten.ptx"),
                             "--device", "emulator",
                             "--size",   "256",
                             "--arg",    "f32[256]=iota",
                             "--arg",    "2",
                             "--arg",    "256",
                             "--vary",   "block=32,64"};

private Q_SLOTS:
    void theDevicesAreTheRemotes() {
        QVERIFY(cliJson({"devices"})["cudaStatus"] != "ready");
        const Reply reply = cliJson({"devices", "--via", withGpu_});
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["devices"][0]["id"], "cuda:0");
        QVERIFY(reply["devices"][0]["telemetry"].isObject());
        QCOMPARE(reply.errors, "");
    }

    void theRemotesDriverAssembles() {
        const Reply reply = cliJson({"compile", jitSample("add.ptx"), "--assembler", "jit", "--via", withGpu_});
        WD_COMPARE_EXIT(reply, 0);
        WD_VERIFY_CONTAINS(reply["builds"][0]["assembledBy"].toString(), "JIT");
    }

    void doctorSaysWhichMachineEachCheckIsOf() {
        const QJsonValue first = cliJson({"doctor", "--via", "env"}, withoutToolkit())["checks"][0];
        QCOMPARE(first["name"], "Remote");
        WD_VERIFY_CONTAINS(first["detail"].toString(), "those of env; the platform");
    }

    void aMissingWorkerIsExit3() {
        const Reply reply = cliJson({"doctor", "--via", "env", "--worker", "/no/worker"});
        WD_COMPARE_EXIT(reply, 3);
        QCOMPARE(reply.error()["message"], "env has no worker at /no/worker.");
    }

    void badUsageReachesNothing() {
        for (const QStringList& arguments : {QStringList{"devices", "--worker", "w"},
                                             {"devices", "--via", "false", "--via", "false"},
                                             {"devices", "--via", "false | cat"},
                                             {"compile", "/no/file.cu", "--via", "false"},
                                             sweep_ + QStringList{"--via", "false", "--worker", "a", "--worker", "b"},
                                             {"copy-worker"}}) {
            const Reply reply = cliJson(arguments);
            WD_COMPARE_EXIT(reply, 2);
        }
    }

    void aSweepGoesOnWithoutRemotesThatFailOrWait() {
        const QString queued = R"(sh -c 'echo job 7 queued and waiting for resources >&2; exec sleep 600')";
        const Reply reply = cliJson(sweep_ + QStringList{"--via", "false", "--via", queued, "--via", "env"},
                                    {{"WARPDESK_REMOTE_TIMEOUT", "4"}});
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["trials"].toArray().size(), 2);
        WD_VERIFY_CONTAINS(reply["diagnostics"][0]["message"].toString(), "A remote is left out. The command of false");
        WD_VERIFY_CONTAINS(reply["diagnostics"][1]["message"].toString(), "was not ready in time");
        WD_VERIFY_CONTAINS(reply.errors, "Waiting in the queue (job 7");
    }

    void aCopiedWorkerServes() {
        const Files files;
        const Reply copied = cliJson({"copy-worker", "--via", "env", "--to", files.path("it's here")});
        WD_COMPARE_EXIT(copied, 0);
        QVERIFY(copied["worker"].toString().startsWith(files.path("it's here/")));
        QCOMPARE(cliJson({"devices", "--via", withGpu_, "--worker", copied["worker"].toString()})["cudaStatus"],
                 "ready");
    }
};

WD_REGISTER_TEST(RemoteCommandsTest)

} // namespace warpdesk::test

#include "remote_commands_test.moc"

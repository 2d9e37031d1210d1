#include "tests/cli/program.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class SweepCommandTest : public QObject {
    Q_OBJECT

    static QStringList saxpySweep(const QString& file, const QString& more) {
        return QStringList{"sweep", file} + ("--compiler nvrtc " + more).split(' ');
    }

    const QString launch_ = " --size 256 --arg 256 --arg 2 --arg f32[256]=iota --arg f32[256]=fill:1";

private Q_SLOTS:
    void withoutArgumentsItOnlyCompiles() {
        const Reply reply =
            cliJson(saxpySweep(samplePath("saxpy.cu"), "--arch sm_90 --vary block=32,16x16 --vary maxnreg=32,none"));
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["trials"].toArray().size(), 4);
        const QJsonObject trial = reply["trials"][1].toObject();
        QCOMPARE(trial["values"].toObject(), QJsonObject({{"block", "32"}, {"maxnreg", "none"}}));
        QVERIFY(trial["ok"].toBool() && trial["registers"].toInt() > 0 && trial["timing"].isNull());
        QCOMPARE(trial["spillStores"].toInt(-1), 0);
        QCOMPARE(trial["occupancy"].toDouble(), 0.5);
        QVERIFY(reply["best"].isNull());
    }

    void tableAndCsvMarkAFailedVariant() {
        const Files files;
        const Reply reply =
            cli(saxpySweep(samplePath("saxpy.cu"), "--vary block=64,2048 --csv " + files.path("s.csv") + launch_));
        WD_COMPARE_EXIT(reply, 0);
        WD_VERIFY_CONTAINS(reply.output, "failed: ");
        WD_VERIFY_CONTAINS(reply.output, "none is best");
        const QByteArrayList rows = readFile(files.path("s.csv")).value().split('\n');
        QVERIFY(rows[1].startsWith("64,ran,") && rows[2].startsWith("2048,failed,"));
    }

    void timedSweepNamesItsBest() {
        const Reply reply =
            cliJson(saxpySweep(sourcePath("resources/examples/saxpy.cl"), "--vary block=16,64 --cache warm" + launch_));
        if (reply.exitCode == 3)
            QSKIP("No OpenCL device; install pocl-opencl-icd.");
        WD_COMPARE_EXIT(reply, 0);
        QVERIFY(reply["trials"].toArray().contains(reply["best"]) && reply["best"]["timing"].isObject());
    }

    void exitCodesTellTheKindOfFailure() {
        const Files files;
        const QString source = files.write("k.cu", "__global__ void k() { T x; }");
        WD_COMPARE_EXIT(cliJson(saxpySweep(source, "--vary T=nothing")), 1);
        for (const QString& usage : {QString("--arch sm_90"), QString("--vary maxnreg=0"),
                                     "--vary T=int --csv " + source, QString("--vary T=int --device all")})
            WD_COMPARE_EXIT(cliJson(saxpySweep(source, usage)), 2);
        WD_COMPARE_EXIT(cliJson(saxpySweep(source, "--vary T=int --device cuda:0 --grid 1 --block 1 --arg 1")), 3);
        WD_COMPARE_EXIT(cliJson({"sweep", source, "--vary", "T=int"}, withoutToolkit()), 3);
    }
};

WD_REGISTER_TEST(SweepCommandTest)

} // namespace warpdesk::test

#include "sweep_command_test.moc"

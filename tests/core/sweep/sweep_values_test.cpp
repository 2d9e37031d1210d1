#include "tests/core/sweep/sweep_fixture.h"

#include <QRegularExpression>

namespace warpdesk::test {

/// Axes, applying a trial, and the CSV.
class SweepValuesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void axesAreReadAndChecked() {
        QCOMPARE(parseAxis("block = 16x16, 32x8")->values, QStringList({"16x16", "32x8"}));
        QCOMPARE(parseAxis("T=pair<int,int>,f(1,2),1<<4,a==b,8>>1")->values,
                 QStringList({"pair<int,int>", "f(1,2)", "1<<4", "a==b", "8>>1"}));
        for (const char* text :
             {"block", "=1", "a b=1", "T=", "T=1,,2", "block=0", "arch=hopper", "maxnreg=256", "minnctapersm=x"})
            QVERIFY2(!parseAxis(text), text);
    }

    void productHasALimit() {
        const QStringList values(64, "1");
        QCOMPARE(countCombinations({.axes = {{"A", values}, {"B", values}}}).value(), maxSweepVariants);
        WD_VERIFY_CONTAINS(
            countCombinations({.axes = {{"A", values}, {"B", values}, {"C", {"1", "2"}}}}).error().message, "4096");
        QVERIFY(!countCombinations({}));
    }

    void trialBecomesTheOptionsAndTheLaunch() {
        BuildOptions options{.compile = {.macros = {"TILE=8", "TILES=2"}},
                             .tuning = {.byKernel = {{"_Z1kPi", {.maxRegisters = 99}}}}};
        LaunchSpec launch{.kernel = "k"};
        applyTrial({{"minnctapersm"}, {"TILE"}, {"block"}, {"arch"}, {"maxnreg"}}, {"2", "16", "32x8", "sm_86", "40"},
                   options, launch);
        QCOMPARE(options.compile.macros, QStringList({"TILES=2", "TILE=16"}));
        QVERIFY(options.architectures == QList<Architecture>{{86}});
        QCOMPARE(launch.block, (Dim3{32, 8}));
        QCOMPARE(options.tuning.byKernel.size(), 1);
        QCOMPARE(options.tuning.byKernel["_Z1kPi"],
                 (Tuning{.maxRegisters = 40, .maxThreads = Dim3{32, 8}, .minBlocksPerSm = 2}));
    }

    void theBestTrialHasASentence() {
        const auto ran = [](const QStringList& values, double seconds) {
            return Trial{.values = values,
                         .status = Trial::Status::Ran,
                         .timing = Timing{{.median = seconds}},
                         .ranOn = "cuda:0"};
        };
        const Sweep sweep{.axes = {{"V"}}, .trials = {ran({"8"}, 0.002)}, .baseline = ran({}, 0.003), .best = 0};
        QCOMPARE(bestTrialLine(sweep), "Best: V=8, 2.00 ms on cuda:0, 1.50× the speed of the default.");
    }

    void csvCellsStayText() {
        Sweep sweep{.axes = {{"V"}}, .best = 0};
        sweep.trials.append(
            {{"-1"}, Trial::Status::Ran, {}, Resources{32, 4}, 0.5, Timing{{.median = 0.25}}, "cuda:0"});
        for (const char* value : {"=1+1", " @SUM(A1)", "-2+3", "a;=b", "say \"x\",y"})
            sweep.trials.append({{value}, Trial::Status::Failed, "+cmd"});
        const QByteArrayList lines = toCsv(sweep).replace("\r", "").split('\n');
        QCOMPARE(
            lines[0],
            "V,status,registers,spillStores,spillLoads,sharedBytes,occupancy,seconds,noise,speedUp,best,ranOn,problem");
        QCOMPARE(lines[1], "-1,ran,32,4,0,0,0.5,0.25,0,,true,cuda:0,");
        QCOMPARE(lines[2], "'=1+1,failed,,,,,,,,,false,,'+cmd");
        QVERIFY(lines[3].startsWith("' @SUM") && lines[4].startsWith("'-2+3"));
        QVERIFY(lines[5].startsWith("\"a;'=b\",") && lines[6].startsWith("\"say \"\"x\"\",y\","));
    }

    void noColumnOfTextStartsAFormula() {
        for (const QString text : {"=A1", "+A1", "-A1", "@A1", "\t=A1", "\r=A1", "x\n=A1", "\"=A1", "＝A1"}) {
            const Sweep sweep{.axes = {{text}}, .trials = {{.values = {text}, .problem = text, .ranOn = text}}};
            const QString csv = toString(toCsv(sweep));
            QVERIFY2(csv.count("A1") == 4 && csv.count(QRegularExpression("'\"*.A1")) == 4, qPrintable(csv));
        }
    }
};

WD_REGISTER_TEST(SweepValuesTest)

} // namespace warpdesk::test

#include "sweep_values_test.moc"

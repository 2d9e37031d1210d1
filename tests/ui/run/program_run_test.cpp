#include "tests/support/builds.h"
#include "tests/support/processes.h"
#include "tests/support/scoped_variable.h"
#include "tests/ui/run_fixture.h"
#include "ui/run/launch/launch_panel.h"
#include "ui/run/program/output_panel.h"
#include "ui/run/program/program_panel.h"
#include "ui/widgets/outcome_view.h"
#include "ui/workspace/programs.h"
#include "ui/workspace/sweeper.h"

#include <QPlainTextEdit>

namespace warpdesk::test {
namespace {

struct ProgramFixture : RunFixture {
    Programs& programs = *workspace.programs;
    ScopedVariable stateFolder{"XDG_STATE_HOME", files.path("state").toUtf8()};

    [[nodiscard]] bool openProgram(const QString& name) {
        return openText(name, readFile(sourcePath("tests/data/programs/" + name)).value());
    }

    [[nodiscard]] bool pressRun() {
        trigger("Run");
        return waitUntilIdle();
    }

    [[nodiscard]] bool takeLaunch(int index) {
        panel<ProgramPanel>();
        auto& launches = named<QTreeWidget>("The program's launches");
        launches.setCurrentItem(launches.topLevelItem(index));
        QTest::keyClick(&launches, Qt::Key_Return);
        return waitUntilIdle() && programs.takingProblem().isEmpty();
    }

    void typeArguments(const QString& text) {
        panel<ProgramPanel>();
        auto& field = named<QLineEdit>("The program's arguments");
        field.selectAll();
        QTest::keyClicks(&field, text);
    }

    [[nodiscard]] QString output() { return named<QPlainTextEdit>("The program's output").toPlainText(); }
    [[nodiscard]] QString report() { return named<OutcomeView>("Report of the program's run").toPlainText(); }
};

} // namespace

class ProgramRunTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runMeansTheProgramUntilALaunchIsTaken() {
        ProgramFixture ui;
        QVERIFY(ui.openProgram("gather.cu") && ui.pressRun());
        QVERIFY(ui.window.findChild<OutputPanel*>()->isVisible() && ui.runner.selected() == nullptr);
        QCOMPARE(ui.output(), "last sum 113\n");
        WD_VERIFY_CONTAINS(ui.report(), "No faults found\n2 launches on emulator (sm_90)");
        QVERIFY(!ui.runner.profile().isEmpty());
        ui.screenshot("program");

        // The second launch is like the first, and so takes another run.
        QVERIFY(ui.takeLaunch(1));
        QVERIFY(ui.window.findChild<LaunchPanel*>()->isVisible());
        QVERIFY2(ui.run() && ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->array.at(63), 113.0);
        ui.screenshot("replay");

        ui.retype("sum += weight", "sum -= weight");
        QVERIFY(ui.run());
        WD_VERIFY_CONTAINS(ui.findings(), "does not match the program's result");
        WD_VERIFY_CONTAINS(ui.programs.staleness(), "Stale");

        ui.workspace.launches->resetSpec();
        QVERIFY(ui.pressRun());
        QCOMPARE(ui.output(), "last sum -113\n");
    }

    void aTakenLaunchIsSwept() {
        ProgramFixture ui;
        QVERIFY(ui.openProgram("gather.cu") && ui.pressRun() && ui.takeLaunch(0));
        ui.workspace.launches->setSweepPlan({.axes = {{"BIAS", {"0", "1"}}}});
        ui.trigger("Sweep");
        QVERIFY(ui.waitUntilIdle());
        const QList<Trial> trials = ui.workspace.sweeper->sweep()->trials;
        QVERIFY(trials[0].status == Trial::Status::Ran && trials[1].status == Trial::Status::WrongOutput);
    }

    void aLaunchInAnotherSourceOpensThat() {
        ProgramFixture ui;
        const QString other =
            ui.files.write("other.cu", "__global__ void first() {}\n__global__ void k(int* p) { *p = VALUE; }\n"
                                       "void go() { int* p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); cudaFree(p); }\n");
        QVERIFY(ui.openText("main.cu", "void go();\nint main() { go(); }\n"));
        ui.workspace.builder.changeOptions([](BuildOptions& options) { options.compile.macros = {"VALUE=9"}; });
        ui.panel<ProgramPanel>();
        ui.named<QPlainTextEdit>("Other sources").setPlainText("other.cu");
        QVERIFY(ui.pressRun() && ui.takeLaunch(0));
        QCOMPARE(ui.workspace.builder.subject()->path(), other);
        QCOMPARE(ui.editor().document().place().line, 2);
        QVERIFY2(ui.run() && ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->array.at(0), 9.0);
        ui.trigger("Run the Program");
        QVERIFY(ui.waitUntilIdle() && ui.programs.last()->ok());
    }

    void aFindingShowsInTheReportAndInProblems() {
        ProgramFixture ui;
        QVERIFY(ui.openProgram("mistakes.cu"));
        ui.typeArguments("overrun");
        QVERIFY(ui.pressRun());
        WD_VERIFY_CONTAINS(ui.report(), "values[64]");
        WD_VERIFY_CONTAINS(describe(ui.workspace.inspection.diagnostics()), "values[64]");
        ui.screenshot("program-finding");
        ui.typeArguments(R"(echo "<b>a b")");
        WD_VERIFY_CONTAINS(ui.programs.staleness(), "settings have changed");
        QVERIFY(ui.pressRun());
        QVERIFY2(ui.output().startsWith("<b>a b|"), qPrintable(ui.output()));
    }

    void outputStreamsAndStopKeepsTheLaunches() {
        ProgramFixture ui;
        QVERIFY(ui.openProgram("mistakes.cu"));
        ui.typeArguments("spin");
        ui.trigger("Run");
        QTRY_VERIFY_WITH_TIMEOUT(ui.output().toInt() > 0, 60'000);
        ui.trigger("Stop Running");
        QVERIFY(ui.waitUntilIdle() && !isRunning(ui.output().toInt()));
        QVERIFY(ui.report().startsWith("Stopped"));
    }

    void theLaunchFormTakesFormulas() {
        ProgramFixture ui;
        QVERIFY(ui.openText("k.cu", "#define TILE 8\n__global__ void k(int* p, int n) {\n"
                                    "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = n; }\n"));
        ui.panel<LaunchPanel>();
        ui.fillIn("Size", "N*TILE");
        ui.fillIn("Length of p", "N*TILE");
        ui.fillIn("Value of n", "N*TILE");
        WD_VERIFY_CONTAINS(ui.workspace.launches->formProblem().value().message, "The name N has no value");
        ui.fillIn("Let", "M=5; N=2*M");
        QVERIFY2(ui.run() && ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->array.count(), 80);
        QCOMPARE(ui.runner.buffer()->array.at(79), 80.0);
        ui.screenshot("formulas");
    }
};

WD_REGISTER_TEST(ProgramRunTest)

} // namespace warpdesk::test

#include "program_run_test.moc"

#include "core/project_file/examples.h"
#include "tests/core/device/driver_double.h"
#include "tests/ui/run_fixture.h"
#include "ui/run/launch/launch_panel.h"
#include "ui/run/profile_panel.h"
#include "ui/workspace/programs.h"
#include "ui/workspace/sweeper.h"

#include <QApplication>
#include <QClipboard>
#include <QTreeWidget>

namespace warpdesk::test {

class RunOnEmulatorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachExampleRunsWithOneClick() {
        RunFixture ui;
        QVERIFY(!examples().isEmpty());
        for (const Example& example : examples()) {
            // Without waiting for the build, as a user would not.
            ui.window.openExample(example.file);
            if (example.file == "program.cu") {
                ui.trigger("Run");
                QVERIFY(ui.waitUntilIdle());
                QCOMPARE(ui.workspace.programs->last()->output, "16384 elements, 0 wrong\n");
                continue;
            }
            QVERIFY2(ui.run(), qPrintable(example.file));
            const bool hasPlantedBug = example.text.contains("planted bug");
            if (ui.runner.selected()->device->kind == RunDevice::Kind::Emulator || !hasPlantedBug)
                QVERIFY2(ui.runner.selected()->ok() != hasPlantedBug, example.file.toUtf8() + ui.findings());
            QVERIFY(hasPlantedBug || ui.runner.buffer()->isChanged);
        }
    }

    void aRaceIsMarkedUntilTheSourceChanges() {
        RunFixture ui;
        QVERIFY(ui.openText("flip.cu", "__global__ void flip(int* data) {\n"
                                       "    __shared__ int tile[64];\n"
                                       "    tile[threadIdx.x] = data[threadIdx.x];\n"
                                       "    /* wait */\n"
                                       "    data[threadIdx.x] = tile[63 - threadIdx.x];\n"
                                       "}\n"));
        ui.panel<LaunchPanel>();
        ui.choose("Grouping", "Grid and block");
        ui.fillIn("Grid", "1");
        ui.fillIn("Block", "64");
        QVERIFY(ui.run());
        ui.screenshot("race");
        const Diagnostics found = ui.workspace.inspection.diagnostics();
        const auto race = std::ranges::find(found, "data-race", &Diagnostic::code);
        QVERIFY2(found.end() - race >= 2, ui.findings());
        // The note that follows is the other access.
        QCOMPARE(QSet({race[0].line, race[1].line}), QSet({3, 5}));
        QVERIFY(!ui.editor().linesMarked(Severity::Error).isEmpty());
        const QString below = ui.editor().annotation(race->line - 1);
        QCOMPARE(below.trimmed(), "Data race: writes tile[32], read on line 5");

        ui.retype("/* wait */", "__syncthreads();");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(ui.editor().linesMarked(Severity::Error).isEmpty());
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        QVERIFY(!ui.runner.selected()->timing);
        QCOMPARE(ui.runner.buffer()->array.textAt(0), "63");
    }

    void theGuardIsOfferedAndMendsTheRun() {
        RunFixture ui;
        QVERIFY(ui.openText("set.cu", "__constant__ int value;\n__global__ void set(int* data) {\n"
                                      "    data[blockIdx.x * blockDim.x + threadIdx.x] = value;\n}\n"));
        ui.panel<LaunchPanel>();
        ui.fillIn("Size", "1000");
        ui.fillIn("Length of data", "1000");
        ui.fillIn("Value of value", "7");
        QVERIFY(ui.run());
        QVERIFY2(ui.findings().contains("data"), ui.findings());
        QCOMPARE(ui.editor().linesMarked(Severity::Error), QList{3});
        ui.trigger("Add the Guard");
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->summary.mean, 7.0);
        QVERIFY(ui.editor().linesMarked(Severity::Error).isEmpty());
    }

    void theProfileShowsInTheMarginAndTheTable() {
        RunFixture ui;
        QVERIFY(ui.openExample("transpose.cu"));
        const QList<Kernel> kernels = ui.latest().kernels;
        QList<qsizetype> conflictedLines;
        for (const char* name : {"transpose<0>", "transpose<1>"}) {
            for (const Kernel& kernel : kernels)
                if (kernel.demangled.contains(name))
                    ui.workspace.inspection.selectKernel(kernel.demangled);
            QVERIFY(ui.run());
            ui.panel<ProfilePanel>();
            ui.choose("Heat map in the margin", "Instructions");
            QCOMPARE(ui.editor().heat().size(), ui.named<QTreeWidget>("Profile").topLevelItemCount());
            QVERIFY(ui.editor().heat().size() > 3);
            ui.choose("Heat map in the margin", "Bank conflicts");
            conflictedLines.append(ui.editor().heat().size());
            ui.screenshot(fill("profile-%1", conflictedLines.size()));
        }
        QCOMPARE(conflictedLines, QList<qsizetype>({1, 0}));
    }

    void aMatrixProductRunsWithNothingTyped() {
        RunFixture ui;
        QVERIFY(ui.openText("mm.cu", "__global__ void mm(const float* a, float* c, int m, int n) {\n"
                                     "    int row = blockIdx.y * blockDim.y + threadIdx.y;\n"
                                     "    int col = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                     "    if (row < m && col < n) c[row * n + col] = a[row * n] * a[col];\n}\n"));
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        ui.trigger("Copy as Command");
        const QString command = QApplication::clipboard()->text();
        QVERIFY2(command.contains(ui.files.path("mm.cu")) && command.contains("--size 256,256"), qPrintable(command));
    }

    void theFormReadsTheHeadersToo() {
        RunFixture ui;
        ui.files.write("kernel.h", "__global__ void k(float* named) { *named = 1; }\n");
        QVERIFY(ui.openText("k.inl", "#include \"kernel.h\"\n"));
        const auto& form = ui.panel<LaunchPanel>();
        QVERIFY(ui.waitUntilIdle());
        QVERIFY2(visibleLabels(form).contains("float* named"), qPrintable(visibleLabels(form)));
    }

    void aGridKeepsTheThreadsOfTheSize() {
        RunFixture ui;
        QVERIFY(ui.openExample("sgemm.cu"));
        QVERIFY(ui.run());
        const Dim3 grid = ui.runner.selected()->geometry->grid;
        ui.panel<LaunchPanel>();
        ui.choose("Grouping", "Grid and block");
        QVERIFY(ui.workspace.launches->spec().grid == grid);
    }

    void theChoiceOfTheEmulatorIsRemembered() {
        const DriverDouble withGpu;
        RunFixture ui;
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(ui.workspace.launches->device()->device.kind == RunDevice::Kind::Cuda);
        ui.choose("Device", "Emulator");
        const Workspace next(ui.settings);
        QTRY_VERIFY_WITH_TIMEOUT(next.machine.isKnown(), 60'000);
        QVERIFY(next.launches->device()->device.kind == RunDevice::Kind::Emulator);
    }

    void aStoppedRunIsFollowedByAGoodOne() {
        RunFixture ui;
        QVERIFY(ui.openText("count.cu", "__global__ void count(volatile int* data, int steps) {\n"
                                        "    for (int i = 0; i < steps; ++i) data[threadIdx.x] = i;\n}\n"));
        ui.panel<LaunchPanel>();
        ui.fillIn("Value of steps", "2000000000");
        ui.trigger("Run");
        QTRY_VERIFY_WITH_TIMEOUT(ui.runner.job().progress().fraction.has_value(), 60'000);
        ui.trigger("Stop Running");
        QVERIFY(!ui.runner.job().isActive());
        QVERIFY(ui.runner.runs().isEmpty());
        ui.fillIn("Value of steps", "3");
        QVERIFY(ui.run());
        QCOMPARE(ui.runner.buffer()->array.textAt(0), "2");
    }

    void aStoppedSweepKeepsWhatIsDone() {
        RunFixture ui;
        QVERIFY(ui.openExample("sgemm.cu"));
        const Sweeper& sweeper = *ui.workspace.sweeper;
        const auto done = [&] {
            return sweeper.sweep() != nullptr ? std::ranges::count_if(sweeper.sweep()->trials, &Trial::ok) : 0;
        };
        ui.trigger("Sweep");
        QTRY_VERIFY_WITH_TIMEOUT(done() > 0, 120'000);
        QVERIFY(ui.workspace.sweeper->job().progress().activity.endsWith("of 48"));
        ui.trigger("Stop Running");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(done() > 0 && done() < sweeper.sweep()->trials.size());
        QCOMPARE(ui.named<QTreeWidget>("Trials").topLevelItemCount(), sweeper.sweep()->trials.size());
    }
};

WD_REGISTER_TEST(RunOnEmulatorTest)

} // namespace warpdesk::test

#include "run_on_emulator_test.moc"

#include "tests/support/builds.h"
#include "tests/ui/run_fixture.h"
#include "ui/code/ptx_panel.h"
#include "ui/run/launch/launch_panel.h"
#include "ui/run/profile_panel.h"
#include "ui/run/run_panel.h"
#include "ui/widgets/outcome_view.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/sweeper.h"

namespace warpdesk::test {

/// What the form shows is what runs.
class LaunchFormTest : public QObject {
    Q_OBJECT

    static constexpr auto structKernel =
        "enum class Mode { Copy, Scale };\n"
        "struct Tag {};\n"
        "struct Rows { float* data; int count; };\n"
        "struct Job { Tag tag; Mode mode; bool isNegated; float2 scale; Rows rows; };\n"
        "__global__ void apply(Job job) {\n"
        "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    const float factor = job.mode == Mode::Scale ? job.scale.y : 1;\n"
        "    if (i < job.rows.count)\n"
        "        job.rows.data[i] = job.isNegated ? -factor : factor;\n"
        "}\n";

    static void photographForm(RunFixture& ui, const QString& name) {
        for (const bool dark : {true, false}) {
            applyTheme(dark);
            ui.panel<LaunchPanel>();
            ui.screenshot(name + (dark ? "-dark" : "-light"));
        }
    }

private Q_SLOTS:
    void aStructHasARowForEachMemberThatHoldsSomething() {
        RunFixture ui;
        QVERIFY(ui.openText("k.cu", structKernel));
        QVERIFY2(ui.workspace.launches->signatures().known() == nullptr, "No launch has asked for the types yet.");
        const auto& form = ui.panel<LaunchPanel>();
        ui.choose("Choices for job.mode", "Scale");
        for (const char* row : {"Mode mode", "bool isNegated", "float scale.y", "float* rows.data", "int rows.count"})
            QVERIFY2(visibleLabels(form).contains(row), qPrintable(visibleLabels(form)));
        QVERIFY(!visibleLabels(form).contains("tag"));
        ui.fillIn("Value of job.scale.y", "2.5");
        ui.fillIn("Length of job.rows.data", "10");
        ui.fillIn("Value of job.rows.count", "10");
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->name, "job.rows.data");
        QCOMPARE(ui.runner.buffer()->summary.mean, -2.5);
        photographForm(ui, "struct-form");

        ui.fillIn("Value of job.scale.x", "1,5");
        QVERIFY(ui.run());
        QVERIFY2(!ui.runner.selected()->geometry && ui.findings().contains("job.scale.x"), ui.findings());
    }

    void aTensorMapIsDescribedInTheForm() {
        RunFixture ui;
        QVERIFY(ui.openExample("hopper_gemm.cu"));
        const auto& form = ui.panel<LaunchPanel>();
        ui.fillIn("Box of A", "128,64");
        WD_VERIFY_CONTAINS(visibleLabels(form), "swizzle");
        ui.fillIn("Box of A", "64,32");
        photographForm(ui, "tensor-map-form");
        QVERIFY(ui.run());
        WD_VERIFY_CONTAINS(ui.findings(), "lacks 4096 of its 12288 bytes");
        ui.screenshot("pipeline-hang");
        ui.fillIn("Box of A", "128,32");
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        ui.panel<ProfilePanel>();
        ui.screenshot("pipeline-profile");
    }

    void aStoredStructThatNoLongerFitsIsShownAsItIs() {
        RunFixture ui;
        QVERIFY(ui.openText("k.cu", structKernel));
        ui.panel<LaunchPanel>();
        ui.fillIn("Value of job.scale.y", "2.5");
        const QString stored = ui.workspace.launches->spec().arguments.first();
        ui.retype("int count;", "int count, pitch;");
        QVERIFY(ui.run());
        QVERIFY(!ui.runner.selected()->ok());
        ui.panel<LaunchPanel>();
        QVERIFY(ui.named<QLineEdit>("Value of job").isVisible());
        QCOMPARE(ui.named<QLineEdit>("Value of job").text(), stored);
    }

    void nothingRunsWhileAFieldIsNotValid() {
        RunFixture ui;
        QVERIFY(ui.openText("k.cu", "__global__ void k(int* out) { out[blockIdx.x] = gridDim.x; }\n"));
        ui.panel<LaunchPanel>();
        ui.choose("Grouping", "Grid and block");
        ui.fillIn("Block", "1");
        ui.fillIn("Grid", "4");
        QVERIFY(ui.run() && ui.runner.selected()->ok());

        ui.panel<LaunchPanel>();
        ui.fillIn("Grid", "n/8,");
        QVERIFY(ui.run());
        QVERIFY2(!ui.runner.selected()->geometry && ui.findings().contains("Grid is \"n/8,\""), ui.findings());
        photographForm(ui, "grid-problem");
        const QLineEdit& block = ui.named<QLineEdit>("Block");
        QVERIFY(block.isVisible() && block.height() >= block.minimumSizeHint().height());
        QVERIFY(block.parentWidget()->childAt(block.geometry().center()) == &block);
        ui.workspace.launches->setSweepPlan({.axes = {{"block", {"1", "2"}}}});
        ui.trigger("Sweep");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(ui.workspace.sweeper->sweep()->failure && ui.workspace.sweeper->sweep()->trials.isEmpty());

        ui.fillIn("Grid", "8");
        QVERIFY(ui.run());
        QCOMPARE(ui.runner.buffer()->array.textAt(0), "8");
    }

    void aProblemThatAnEditSolvesEndsWhileTheFormIsBehindATab() {
        RunFixture ui;
        QVERIFY(ui.openText("k.cu", "__global__ void k(int n, float* out) { *out = n; }\n"));
        ui.panel<LaunchPanel>();
        ui.fillIn("Value of n", "1.5");
        QVERIFY(ui.workspace.launches->formProblem());
        ui.panel<PtxPanel>();
        ui.retype("int n", "float n");
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.buffer()->array.textAt(0), "1.5");
    }

    void aCleanRunSaysWhatWasNotChecked() {
        RunFixture ui;
        QVERIFY(ui.openExample("saxpy.cu") && ui.run());
        const QString report = ui.panel<RunPanel>().findChild<OutcomeView*>()->toPlainText();
        QVERIFY2(report.contains("Checked, for these inputs") && report.contains("Not checked: the values of y") &&
                     !report.contains("no fault"),
                 qPrintable(report));
    }
};

WD_REGISTER_TEST(LaunchFormTest)

} // namespace warpdesk::test

#include "launch_form_test.moc"

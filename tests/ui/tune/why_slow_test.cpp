#include "tests/core/advice/advice_cases.h"
#include "tests/core/device/driver_double.h"
#include "tests/support/recorded_ncu.h"
#include "tests/ui/run_fixture.h"
#include "ui/code/flow_panel.h"
#include "ui/code/mix_panel.h"
#include "ui/code/ptx_panel.h"
#include "ui/code/sass_panel.h"
#include "ui/tune/access_grid.h"
#include "ui/tune/access_panel.h"
#include "ui/tune/advice_panel.h"
#include "ui/tune/counters_panel.h"
#include "ui/tune/sweep_panel.h"
#include "ui/widgets/outcome_view.h"
#include "ui/workspace/sweeper.h"

#include <QComboBox>
#include <QListWidget>

namespace warpdesk::test {

/// An engineer's way from a slow kernel to a faster one, in the real window.
class WhySlowTest : public QObject {
    Q_OBJECT

    static void photograph(RunFixture& ui, const QString& name) {
        for (const bool isDark : {true, false}) {
            applyTheme(isDark);
            WindowFixture::settle();
            ui.screenshot(name + (isDark ? "-dark" : "-light"));
        }
    }

    [[nodiscard]] static bool openCase(RunFixture& ui, const AdviceCase& example) {
        ui.window.openPath(ui.files.write("kernels.cu", readFile(AdviceCase::path()).value()));
        ui.workspace.builder.changeOptions([](BuildOptions& options) {
            options.architectures = {{90}};
            options.compile.macros = {"FOLLOWED=0"};
        });
        if (!ui.waitUntilIdle())
            return false;
        ui.editor().goToLine(example.line());
        if (!ui.waitUntilIdle())
            return false;
        ui.workspace.launches->changeSpec([&](LaunchSpec& launch) { launch = example.launch; });
        return ui.waitUntilIdle() && ui.workspace.inspection.kernelName().startsWith(example.launch.kernel);
    }

private Q_SLOTS:
    void initTestCase() {
        if (realTools().toolchain.nvdisasm.isEmpty())
            QSKIP("There is no nvdisasm.");
    }

    void aRunShowsWhereTheWorkIs() {
        RunFixture ui;
        QVERIFY(ui.openExample("hopper_gemm.cu"));
        const MixPanel& mix = ui.panel<MixPanel>();
        WD_VERIFY_CONTAINS(visibleLabels(mix), "as written");
        QVERIFY(ui.run());
        WD_VERIFY_CONTAINS(visibleLabels(ui.panel<MixPanel>()), "estimated from the emulator");
        WD_VERIFY_CONTAINS(visibleLabels(mix), QRegularExpression("they do 9\\d % of the arithmetic"));
        photograph(ui, "mix-as-run");

        ui.panel<FlowPanel>();
        auto& loops = ui.named<QTreeWidget>("Loops");
        const QList<QTreeWidgetItem*> hottest = loops.findItems("Hottest at hopper_gemm.cu:", Qt::MatchContains);
        QCOMPARE(hottest.size(), 1);
        Q_EMIT loops.itemActivated(hottest.first(), 0);
        WindowFixture::settle();
        CodeView& sass = ui.window.findChild<SassPanel*>()->view();
        QCOMPARE(toString(sass.linkedLines().size()), hottest.first()->text(1));
        const int head = sass.linkedLines().first();
        ui.trigger("Go to the Hottest Loop");
        QCOMPARE(sass.cursorLine(), head);
        QVERIFY(std::ranges::any_of(sass.branches(),
                                    [&](const Arrow& arrow) { return arrow.to == head - 1 && arrow.from > head; }));
        auto& graph = ui.named<QListWidget>("Control-flow graph");
        QTRY_VERIFY(graph.currentRow() > 0);
        photograph(ui, "flow");

        ui.choose("Whose flow to show", "PTX");
        QCOMPARE(loops.findItems("Hottest at hopper_gemm.cu:", Qt::MatchContains).size(), 1);
        QVERIFY(!loops.findItems("Wait", Qt::MatchContains).isEmpty());
        graph.setCurrentRow(1);
        const PtxPanel& ptx = ui.panel<PtxPanel>();
        QTRY_VERIFY(!ptx.view().linkedLines().isEmpty() && !ptx.view().branches().isEmpty());
    }

    void aWaitPointsAtItsLoad() {
        RunFixture ui;
        QVERIFY(ui.openExample("sgemm.cu"));
        CodeView& sass = ui.panel<SassPanel>().view();
        ui.trigger("Show the Schedule Beside the SASS");
        const QByteArray listing = sass.content();
        sass.goToLine(static_cast<int>(listing.left(listing.indexOf("STS")).count('\n')) + 1);
        WindowFixture::settle();
        WD_VERIFY_CONTAINS(sass.lineBytes(sass.awaited().value(0)), "LDG");
        photograph(ui, "schedule");
    }

    void theEmulatorsAdviceAndPictureLeadToThePadding() {
        RunFixture ui;
        const AdviceCase example = adviceCases(64)[1];
        QVERIFY(openCase(ui, example));
        ui.trigger("Count on the Emulator");
        QVERIFY(ui.waitUntilIdle());
        const AccessPanel& accesses = ui.panel<AccessPanel>();
        WD_VERIFY_CONTAINS(visibleLabels(accesses), "32-way conflict");
        WD_VERIFY_CONTAINS(visibleLabels(accesses), "from 32 to 33 elements");
        photograph(ui, "accesses");
        ui.editor().goToLine(example.line() - 3);
        QTRY_VERIFY(accesses.findChild<AccessGrid*>()->picture().ways == 1);

        const OutcomeView& advice = *ui.panel<AdvicePanel>().findChild<OutcomeView*>();
        WD_VERIFY_CONTAINS(advice.toPlainText(), fill("kernels.cu:%1", example.line()));
        photograph(ui, "advice");
        ui.retype("32 + FOLLOWED", "33");
        ui.trigger("Count on the Emulator");
        QVERIFY(ui.waitUntilIdle());
        ui.panel<AdvicePanel>();
        WD_VERIFY_CONTAINS(advice.toPlainText(), "No advice");
    }

    void aStudentsProgramNamesItsRaceAndGetsAdviceOnceMended() {
        RunFixture ui;
        QVERIFY(ui.openText(
            "hw.cu", "__global__ void flip(float* p) {\n    __shared__ float tile[32][32];\n"
                     "    tile[threadIdx.y][threadIdx.x] = 1.0f * threadIdx.x;\n    __syncwarp();\n"
                     "    p[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];\n}\n"
                     "int main() { float* p; cudaMalloc(&p, 4096); flip<<<1, dim3(32, 32)>>>(p); cudaFree(p); }\n"));
        ui.trigger("Run");
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(groupByCause(ui.workspace.inspection.diagnostics()).first().lead().code, "data-race");
        ui.retype("__syncwarp", "__syncthreads");
        ui.trigger("Run");
        QVERIFY(ui.waitUntilIdle());
        WD_VERIFY_CONTAINS(ui.panel<AdvicePanel>().findChild<OutcomeView*>()->toPlainText(), "from 32 to 33");
    }

    void anOverrunInAMadeUpLaunchSaysSo() {
        RunFixture ui;
        QVERIFY(
            ui.openText("k.cu", "__global__ void k(float* p) { p[2 * (blockIdx.x * blockDim.x + threadIdx.x)] = 1; }"));
        QVERIFY(ui.run());
        WD_VERIFY_CONTAINS(firstError(*ui.runner.selected()).headline(), "made-up launch");
        ui.fillIn("Size", "64");
        QVERIFY(ui.run());
        QVERIFY(ui.runner.selected()->ok());
        ui.fillIn("Size", "40000");
        QVERIFY(ui.run());
        QCOMPARE(firstError(*ui.runner.selected()).code, "out-of-bounds");
        QVERIFY(!firstError(*ui.runner.selected()).headline().contains("made-up"));
    }

    void aHangIsExplainedWithoutAClick() {
        RunFixture ui;
        QVERIFY(ui.openExample("hopper_hang.cu"));
        QVERIFY(ui.run());
        WD_VERIFY_CONTAINS(visibleLabels(ui.window), "lacks 248 of its 256 arrivals");
        photograph(ui, "hang");
    }

    void countersStandOnTheLinesAndAreComparedWithThePinnedOnes() {
        const RecordedNcu ncu;
        const DriverDouble driver;
        RunFixture ui;
        const AdviceCase example = adviceCases(32).first();
        QVERIFY(openCase(ui, example));
        ncu.refuse("ERR_NVGPUCTRPERM");
        ui.trigger("Profile on the GPU");
        QVERIFY(ui.waitUntilIdle());
        auto& counters = ui.panel<CountersPanel>();
        WD_VERIFY_CONTAINS(counters.message(), "modprobe");
        WD_VERIFY_CONTAINS(counters.message(), "the emulator estimates");

        ncu.measure("uncoalesced");
        ui.trigger("Profile on the GPU");
        QVERIFY(ui.waitUntilIdle());
        const auto& lines = ui.named<QTreeWidget>("Counters by line");
        QCOMPARE(lines.topLevelItem(0)->text(0), fill("kernels.cu:%1", example.line()));
        QCOMPARE(lines.topLevelItem(0)->text(3), "32 / 4");
        QCOMPARE(lines.topLevelItem(1)->text(0), fill("kernels.cu:%1", example.line() + 1));
        WD_VERIFY_CONTAINS(ui.editor().heat().value(example.line()).tip, "Global latency");
        const CodeView& sass = ui.panel<SassPanel>().view();
        QTRY_VERIFY(!sass.heat().isEmpty());
        photograph(ui, "counters-sass");

        ui.trigger("Pin the Results");
        ui.panel<CountersPanel>();
        photograph(ui, "counters-pinned");
        counters.saveReport(ui.files.path("kept.ncu-rep"));
        QCOMPARE(readFile(ui.files.path("kept.ncu-rep")).value(), "uncoalesced");
        ui.window.openPath(ncu.report("hgemm"));
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(counters.isVisible());
        const auto& figures = ui.named<QTreeWidget>("Figures of the launch");
        WD_VERIFY_CONTAINS(figures.topLevelItem(0)->text(0), "as fast");
        WD_VERIFY_CONTAINS(ui.named<QWidget>("Roofline").accessibleDescription(), "Tensor FP16");
        QVERIFY(ui.editor().heat().isEmpty());
        photograph(ui, "counters");
        QVERIFY(ui.panel<SassPanel>().view().heat().isEmpty());
    }

    void aTemplatesWinnerIsAppliedAndSelected() {
        RunFixture ui;
        QVERIFY(ui.openText("k.cu", "template <int TILE, int PER> __global__ void k(int* p) {\n"
                                    "    static_assert(PER <= 4);\n"
                                    "    for (int i = 0; i < PER; ++i)\n"
                                    "        p[blockIdx.x * TILE + threadIdx.x * PER + i] = 1;\n}\n"
                                    "template __global__ void k<64, 1>(int*);\n"));
        ui.workspace.launches->changeSpec([](LaunchSpec& launch) {
            launch = {.kernel = launch.kernel,
                      .grid = Dim3{},
                      .block = Dim3{},
                      .formulas = {.grid = "256/TILE", .block = "TILE/PER"},
                      .arguments = {"i32[256]"}};
        });
        ui.panel<SweepPanel>();
        ui.choose("Name of axis 1", "TILE");
        ui.fillIn("Values of axis 1", "64,128");
        ui.choose("Name of axis 2", "PER");
        ui.fillIn("Values of axis 2", "2,4,8");
        ui.fillIn("Conditions", "TILE/PER>=16; TILE!=PER");
        ui.trigger("Sweep");
        QVERIFY(ui.waitUntilIdle());
        auto& trials = ui.named<QTreeWidget>("Trials");
        QCOMPARE(trials.topLevelItemCount(), 4);
        WD_VERIFY_CONTAINS(visibleLabels(ui.panel<SweepPanel>()), "left out 1 variant");
        photograph(ui, "template-sweep");

        for (const auto& [row, kernel] : {std::pair(3, "k<128, 4>(int*)"), std::pair(0, "k<64, 2>(int*)")}) {
            trials.setCurrentItem(trials.topLevelItem(row));
            ui.trigger("Apply the Trial");
            QVERIFY(ui.waitUntilIdle());
            QTRY_COMPARE(ui.workspace.inspection.kernelName(), kernel);
            QVERIFY(ui.waitUntilIdle());
            QCOMPARE(ui.workspace.builder.ownOptions().compile.instantiations.size(), 1);
            QCOMPARE(ui.workspace.launches->sweepPlan().conditions.size(), 2);
            QVERIFY(ui.workspace.sweeper->sweep() != nullptr && !ui.workspace.sweeper->isStale());
        }
        QVERIFY(ui.run());
        QVERIFY2(ui.runner.selected()->ok(), ui.findings());
        QCOMPARE(ui.runner.selected()->geometry->grid, Dim3{4});
    }
};

WD_REGISTER_TEST(WhySlowTest)

} // namespace warpdesk::test

#include "why_slow_test.moc"

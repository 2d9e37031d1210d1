#include "core/os/files.h"
#include "tests/support/builds.h"
#include "tests/ui/window_fixture.h"
#include "ui/code/binary_view.h"
#include "ui/code/diff_panel.h"
#include "ui/code/kernel_panel.h"
#include "ui/code/mix_panel.h"
#include "ui/code/sass_panel.h"
#include "ui/editor/diff_view.h"
#include "ui/theme/theme.h"
#include "ui/tune/occupancy_panel.h"
#include "ui/workspace/launches.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>
#include <QTreeWidget>

using namespace warpdesk;
using namespace warpdesk::test;

class InspectPanelsTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 60'000;

    static QString labelOf(const QWidget& panel, const char* name) { return panel.findChild<QLabel*>(name)->text(); }
    static QByteArray codeOf(const QWidget& panel) { return panel.findChild<CodeView*>()->content(); }
    static bool lacksBinaryTools() { return realTools().toolchain.nvdisasm.isEmpty(); }

    static void photograph(WindowFixture& fixture, const QString& name) {
        if (qEnvironmentVariableIsEmpty("WARPDESK_SCREENSHOTS"))
            return;
        for (const bool dark : {true, false}) {
            applyTheme(dark);
            fixture.screenshot(name + (dark ? "-dark" : "-light"));
        }
        const QSize usual = fixture.window.size();
        fixture.window.resize(1920, 1080);
        fixture.screenshot(name + "-large");
        fixture.window.resize(usual);
    }

private Q_SLOTS:
    void occupancySaysWhatItTakesForDynamicSharedMemory() {
        WindowFixture fixture;
        QVERIFY(fixture.open(fixture.files.write("k.cu",
                                                 "extern __shared__ int dynamic[];\n"
                                                 "__device__ __noinline__ int peek(int at) { return dynamic[at]; }\n"
                                                 "__global__ void direct(int* p) { *p = dynamic[*p]; }\n"
                                                 "__global__ void inACall(int* p) { *p = peek(*p); }\n"
                                                 "__global__ void without(int* p) { *p = 1; }\n")));
        const OccupancyPanel& occupancy = fixture.panel<OccupancyPanel>();
        const auto saysZero = [&](const char* kernel) {
            fixture.workspace.inspection.selectKernel(kernel);
            WindowFixture::settle();
            return visibleLabels(occupancy).contains("assumes 0 bytes");
        };
        QVERIFY(saysZero("inACall(int*)"));
        QVERIFY(!saysZero("without(int*)"));
        QVERIFY(saysZero("direct(int*)"));
        photograph(fixture, "occupancy-assumed");

        occupancy.findChild<QSpinBox*>("sharedBytes")->setValue(1024);
        QVERIFY(!saysZero("direct(int*)"));
        fixture.workspace.launches->changeSpec([](LaunchSpec& launch) { launch.dynamicSharedBytes = 100 * 1024; });
        QVERIFY(!saysZero("direct(int*)"));
        QCOMPARE(labelOf(occupancy, "figure"), "25 %");
        QVERIFY(visibleLabels(occupancy).contains("100 KiB of dynamic shared memory"));
    }

    void aPeakAboveTheRegisterCountIsExplained() {
        if (lacksBinaryTools())
            QSKIP("There is no nvdisasm, so there is no peak.");
        WindowFixture fixture;
        fixture.workspace.documents.open(fixture.files.write("k.cu", R"(
            __global__ void __launch_bounds__(384, 1) roles(volatile float* p) {
                if (threadIdx.x < 128) {
                    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
                    return;
                }
                asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
                float held[200];
                #pragma unroll
                for (int i = 0; i < 200; ++i) held[i] = p[i];
                #pragma unroll
                for (int i = 0; i < 200; ++i) p[i] = held[199 - i];
            }
            __global__ void plain(int* p) { *p = 1; })"));
        fixture.workspace.builder.changeOptions(
            [](BuildOptions& options) { options.architectures = {*Architecture::parse("sm_90a")}; });
        QVERIFY(fixture.waitUntilIdle());
        fixture.workspace.inspection.selectKernel("roles(float volatile*)");
        const auto& figures = fixture.panel<KernelPanel>();
        const auto& sass = fixture.panel<SassPanel>();
        QCOMPARE(figures.figure("Registers"), "168");
        QVERIFY(sass.findChild<QToolButton*>("peak")->text().section(' ', 1).toInt() > 200);
        QCOMPARE(figures.figure("After setmaxnreg"), "40 or 232");
        QVERIFY2(visibleLabels(sass).contains("starts with 168 registers, and setmaxnreg changes that to 40 or 232"),
                 qPrintable(visibleLabels(sass)));
        photograph(fixture, "setmaxnreg");

        fixture.workspace.inspection.selectKernel("plain(int*)");
        QVERIFY(fixture.waitUntilIdle());
        QVERIFY(!visibleLabels(sass).contains("setmaxnreg"));
        QCOMPARE(fixture.panel<KernelPanel>().figure("After setmaxnreg"), "");
    }

    void occupancyAndMixFollowTheKernel() {
        WindowFixture fixture;
        QVERIFY(fixture.open(fixture.files.write("k.cu", "__global__ void __launch_bounds__(128) big(float4* p) {\n"
                                                         "    __shared__ float4 s[2500];\n    s[threadIdx.x] = *p;\n   "
                                                         " __syncthreads();\n    *p = s[int(p[1].x * 3)];\n}\n"
                                                         "__global__ void tiny(int* p) { *p = 1; }\n")));
        fixture.workspace.inspection.selectKernel("big(float4*)");
        const OccupancyPanel& occupancy = fixture.panel<OccupancyPanel>();
        QCOMPARE(labelOf(occupancy, "figure"), "31 %");
        QCOMPARE(labelOf(occupancy, "advice"), "Shed 2112 bytes of shared memory to reach 38 %.");
        photograph(fixture, "occupancy");

        occupancy.findChild<QSpinBox*>("threads")->setValue(256);
        QTRY_COMPARE(labelOf(occupancy, "figure"), "63 %");
        fixture.retype("* 3", "* 5");
        QVERIFY(fixture.waitUntilIdle());
        QCOMPARE(labelOf(occupancy, "figure"), "63 %");
        occupancy.findChild<QComboBox*>("architecture")->setCurrentText("sm_86");
        QTRY_COMPARE(labelOf(occupancy, "figure"), "33 %");
        fixture.workspace.inspection.selectKernel("tiny(int*)");
        QTRY_COMPARE(labelOf(occupancy, "figure"), "100 %");
        fixture.workspace.launches->changeSpec([](LaunchSpec& launch) {
            launch.block = Dim3{8, 8};
            launch.dynamicSharedBytes = 100'000;
        });
        QTRY_COMPARE(labelOf(occupancy, "figure"), "6 %");

        if (lacksBinaryTools())
            QSKIP("There is no nvdisasm, so there is no mix.");
        auto* mix = fixture.panel<MixPanel>().findChild<QTreeWidget*>();
        const auto has = [&](const char* row) { return !mix->findItems(row, Qt::MatchRecursive).isEmpty(); };
        QVERIFY(has("STG 32-bit") && !has("Shared memory"));
        fixture.workspace.inspection.selectKernel("big(float4*)");
        QTRY_VERIFY(has("LDS 128-bit"));
        mix->topLevelItem(0)->setExpanded(true);
        photograph(fixture, "mix");
    }

    void aLoopHasItsOwnMix() {
        if (lacksBinaryTools())
            QSKIP("There is no nvdisasm, so there are no loops.");
        WindowFixture fixture;
        QVERIFY(fixture.open(fixture.files.write("k.cu", "__global__ void k(float* p, int n) {\n    float sum = 0;\n"
                                                         "#pragma unroll 1\n    for (int i = 0; i < n; ++i)\n"
                                                         "        sum += p[i] * 3;\n    *p = sum;\n}\n")));
        const MixPanel& panel = fixture.panel<MixPanel>();
        auto* scope = panel.findChild<QComboBox*>();
        const auto has = [&](const char* row) {
            return !panel.findChild<QTreeWidget*>()->findItems(row, Qt::MatchRecursive).isEmpty();
        };
        QTRY_COMPARE(scope->count(), 2);
        QVERIFY(has("STG 32-bit"));
        QTest::keyClick(scope, Qt::Key_Down);
        WD_VERIFY_CONTAINS(scope->currentText(), "Main loop at k.cu:4");
        QTRY_VERIFY(has("LDG 32-bit") && !has("STG 32-bit"));
        fixture.retype("* 3", "* 5");
        QVERIFY(fixture.waitUntilIdle());
        QCOMPARE(scope->currentIndex(), 1);
        photograph(fixture, "loop-mix");

        SassPanel& sass = fixture.panel<SassPanel>();
        sass.goToHottestLoop();
        const QString listing = toString(sass.view().content());
        const QString label = listing.split('\n').value(sass.view().cursorLine() - 2).chopped(1);
        WD_VERIFY_CONTAINS(listing, "BRA `(" + label + ')');
        sass.view().goToLine(static_cast<int>(listing.left(listing.indexOf("FFMA")).count('\n')) + 1);
        WD_VERIFY_CONTAINS(sass.findChild<QLabel*>("schedule")->text(), "Waits for LDG");
        photograph(fixture, "loop-sass");
    }

    void aRenameGivesAnEmptyDiffAndAnEditDoesNot() {
        if (lacksBinaryTools())
            QSKIP("There is no nvdisasm.");
        WindowFixture fixture;
        QVERIFY(fixture.open(fixture.files.write(
            "k.cu", "#define VALUE x\n__global__ void scale(float* p) {\n"
                    "    const float VALUE = p[threadIdx.x];\n    p[threadIdx.x] = VALUE * 3;\n}\n")));
        DiffPanel& diff = fixture.panel<DiffPanel>();
        QVERIFY(diff.message().startsWith("Nothing to compare"));
        auto* language = diff.findChild<QComboBox*>("language");
        const auto summaryFor = [&](const char* code) {
            language->setCurrentText(code);
            const bool isDone = fixture.waitUntilIdle() &&
                                QTest::qWaitFor([&] { return labelOf(diff, "summary") != "Comparing…"; }, patience);
            return isDone ? labelOf(diff, "summary") : QString();
        };
        fixture.trigger("Pin as Baseline");
        fixture.retype("VALUE x", "VALUE renamed");
        fixture.retype("scale", "stretch");
        QCOMPARE(summaryFor("PTX"), "No difference");
        QCOMPARE(fixture.latest().kernels.first().demangled, "stretch(float*)");
        QCOMPARE(summaryFor("SASS"), "No difference");

        fixture.retype("* 3", "* 3 + p[99]");
        QVERIFY2(summaryFor("SASS").contains("instructions"), qPrintable(labelOf(diff, "summary")));
        const QList sides{&fixture.named<DiffView>("Baseline code"), &fixture.named<DiffView>("Current code")};
        QVERIFY(sides[0]->content().contains("FMUL") && sides[1]->content().contains("FFMA"));
        QCOMPARE(sides[0]->lines(), sides[1]->lines());
        QVERIFY(summaryFor("PTX").startsWith("−1 +2 lines · instructions 9 → 10"));
        photograph(fixture, "diff");
        // Too low for all of the code, so that it scrolls.
        fixture.window.resize(1366, 480);
        fixture.trigger("Log");
        for (DiffView* side : sides) {
            side->goToLine(side == sides[0] ? 1 : side->lines());
            QTRY_COMPARE(sides[0]->firstVisibleLine(), sides[1]->firstVisibleLine());
        }
        QVERIFY(sides[0]->firstVisibleLine() > 0);

        fixture.workspace.builder.changeOptions([](BuildOptions& options) { options.architectures = {{90}, {75}}; });
        QVERIFY(fixture.waitUntilIdle());
        auto* against = diff.findChild<QComboBox*>("against");
        against->setCurrentIndex(against->count() - 1);
        QVERIFY(against->currentText().startsWith("Against sm_"));
        QVERIFY(summaryFor("SASS").contains("lines"));
    }

    void curandShowsAKernelsSass() {
        const QString library = realToolkit().findLibrary("curand");
        if (library.isEmpty() || lacksBinaryTools())
            QSKIP("This needs cuRAND and nvdisasm.");
        WindowFixture fixture;
        QVERIFY(fixture.workspace.documents.open(library));
        const BinaryView& view = *fixture.window.findChild<BinaryView*>();
        QTRY_VERIFY_WITH_TIMEOUT(codeOf(view).contains("EXIT"), patience);
        photograph(fixture, "binary");

        const auto* kernels = view.findChild<QTreeWidget*>("kernels");
        QTreeWidgetItem* last = kernels->topLevelItem(kernels->topLevelItemCount() - 1);
        view.findChild<QLineEdit*>()->setText(last->text(0));
        QCOMPARE(kernels->currentItem(), last);
        QTRY_VERIFY_WITH_TIMEOUT(codeOf(view).contains("EXIT"), patience);
    }

    void oneOfManyKernelsShowsAsSassAndPtx() {
        if (lacksBinaryTools())
            QSKIP("This needs nvdisasm.");
        WindowFixture fixture;
        QString ptx = ".version 8.0\n.target sm_90\n.address_size 64\n";
        for (int index = 100; index < 350; ++index)
            ptx += fill(".visible .entry k%1() { nanosleep.u32 %1; }\n", index);
        const auto made = run({realToolkit().nvcc,
                               {"-fatbin", "-arch=sm_90", fixture.files.write("many.ptx", ptx.toUtf8())},
                               fixture.files.path()},
                              {});
        QVERIFY(made && made->exitCode == 0);
        QVERIFY(fixture.workspace.documents.open(fixture.files.path("many.fatbin")));
        const BinaryView& view = *fixture.window.findChild<BinaryView*>();
        QTRY_COMPARE_WITH_TIMEOUT(view.findChild<QTreeWidget*>("kernels")->topLevelItemCount(), 250, patience);
        view.findChild<QLineEdit*>()->setText("k256");
        QTRY_VERIFY_WITH_TIMEOUT(codeOf(view).contains("NANOSLEEP 0x100"), patience);
        QCOMPARE(codeOf(view).count("NANOSLEEP"), 1);
        fixture.named<QComboBox>("Image").setCurrentIndex(1);
        QTRY_VERIFY_WITH_TIMEOUT(codeOf(view).contains("nanosleep.u32 256"), patience);
    }

    void aTruncatedCubinSaysSo() {
        WindowFixture fixture;
        const QByteArray cubin =
            readFile(sourcePath("tests/data/inspect/calls-sm90a-ptxas-12.0.cubin")).value_or(QByteArray());
        QVERIFY(fixture.workspace.documents.open(fixture.files.write("cut.cubin", cubin.left(900))));
        QTRY_VERIFY_WITH_TIMEOUT(fixture.window.findChild<BinaryView*>()->message().contains("truncated"), patience);
    }

    void aCudafyModuleImports() {
        WindowFixture fixture;
        QVERIFY(fixture.workspace.documents.open(sourcePath("tests/data/inspect/first-layout.cdfy")));
        const BinaryView& view = *fixture.window.findChild<BinaryView*>();
        QTRY_VERIFY(view.findChild<QTreeWidget*>());
        QCOMPARE(view.findChild<QTreeWidget*>()->findItems("factor", Qt::MatchRecursive).size(), 1);
        photograph(fixture, "cudafy");
        view.findChild<QPushButton*>()->click();
        QVERIFY(fixture.waitUntilIdle());
        QVERIFY(fixture.latest().file.endsWith("first-layout.cu"));
        QCOMPARE(fixture.latest().kernels.value(0).name, "scale");
    }
};

WD_REGISTER_TEST(InspectPanelsTest)
#include "inspect_panels_test.moc"

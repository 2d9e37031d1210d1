#include "tests/ui/slow_host_code.h"
#include "tests/ui/window_fixture.h"
#include "ui/panels/kernel_panel.h"
#include "ui/panels/kernel_picker.h"
#include "ui/panels/ptx_panel.h"

#include <QSignalSpy>

namespace warpdesk::test {

/// What each tab keeps of its builds, and what a preview of one kernel leaves of the others.
class TabsTest : public QObject {
    Q_OBJECT

    static QByteArray twoKernels() {
        return "__global__ void first(int* out) {\n    *out = 1001;\n}\n"
               "__global__ void second(int* out) {\n    *out = 2001;\n}\n";
    }

    /// A ptxas that adds a byte to "calls" for each assembly, and then waits until "gate" exists.
    static QString gatedPtxas(const Files& files) {
        return files.writeScript("ptxas", fill("if [ $1 = -v ]; then\n  printf x >> '%1'\n"
                                               "  until [ -e '%2' ]; do sleep 0.02; done\nfi\nexec '%3' \"$@\"",
                                               files.path("calls"), files.path("gate"), realToolkit().ptxas));
    }

    static Snapshot snapshotOf(const QStringList& kernels, quint64 revision, bool isPreview) {
        Build build{.isPreview = isPreview, .isFinished = true, .module = std::make_shared<const ptx::Module>()};
        for (const QString& name : kernels)
            build.kernels.append({name, name});
        return {std::make_shared<const Build>(build), {}, revision};
    }

private Q_SLOTS:
    void anUnchangedTabIsNotBuiltAgain() {
        WindowFixture ui;
        const QString path = ui.files.write("two.cu", twoKernels());
        QVERIFY(ui.open(path));
        const Snapshot built = ui.workspace.builder.target().latest;
        QVERIFY(ui.open(ui.files.write("other.cu", "__global__ void other() { }\n")));
        ui.retype("{ }", "{}");
        QVERIFY(ui.waitUntilIdle());

        ui.workspace.documents.open(path);
        QVERIFY(ui.workspace.builder.isIdle());
        ui.trigger("Live");
        ui.trigger("Live");
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(ui.workspace.builder.target().latest.build, built.build);
        QCOMPARE(ui.panel<PtxPanel>().notice(), "");
    }

    void aSlowBuildOutlastsVisitsToOtherTabs() {
        WindowFixture ui;
        Documents& documents = ui.workspace.documents;
        const QByteArray ptx = readFile(samplePath("triton_softmax.ptx")).value();
        for (const char* name : {"a.ptx", "b.ptx", "c.ptx", "slow.ptx"})
            documents.open(ui.files.write(name, ptx));
        Document* slow = documents.current();
        slow->changeOptions([&](BuildOptions& options) { options.ptxas = gatedPtxas(ui.files); });
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(ui.files.path("calls")), 60'000);

        for (Document* other : documents.all().first(3)) {
            documents.setCurrent(other);
            QVERIFY(ui.waitUntilIdle());
            QVERIFY(ui.workspace.builder.isUpToDate());
        }
        documents.setCurrent(slow);
        QVERIFY(ui.workspace.builder.isBuilding());
        WindowFixture::settle();
        ui.files.write("gate", "");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY2(ui.workspace.builder.isUpToDate() && ui.latest().ok(), describe(ui.latest().diagnostics));
        QCOMPARE(readFile(ui.files.path("calls")).value(), "x");
    }

    void aHeaderThatChangesDuringTheFirstBuildIsBuiltAgain() {
        WindowFixture ui;
        ui.files.write("value.h", "#define VALUE 1111\n");
        Document* source = ui.workspace.documents.open(
            ui.files.write("k.cu", "#include \"value.h\"\n__global__ void k(int* out) { *out = VALUE; }\n"));
        source->changeOptions([](BuildOptions& options) { options.compiler = Compiler::Nvcc; });
        // The compiler has read the header by the time that the window learns of it.
        connect(&ui.workspace.builder, &Builder::changed, source, [&] {
            if (const Snapshot built = ui.workspace.builder.target().withPtx; built && built->ptx().contains("1111"))
                ui.files.write("value.h", "#define VALUE 2223\n");
        });
        QTRY_VERIFY_WITH_TIMEOUT(ui.workspace.builder.isUpToDate() && ui.latest().ptx().contains("2223"), 120'000);
    }

    void aPreviewStandsInForItsOwnKernelOnly() {
        TargetState state;
        QVERIFY(state.accept(snapshotOf({"a", "b"}, 1, false)));
        QVERIFY(!state.accept(snapshotOf({"b"}, 1, true)));
        QVERIFY(state.accept(snapshotOf({"b"}, 2, true)));
        QVERIFY(state.showing("b").good->isPreview && state.showing("b").withPtx->isPreview);
        QCOMPARE(state.showing("b").previous.revision, 1U);
        QCOMPARE(state.showing("a").good.revision, 1U);
        QVERIFY(state.accept(snapshotOf({"a", "b"}, 2, false)));
        QVERIFY(!state.showing("b").good->isPreview && !state.showing("b").withPtx->isPreview);
        QCOMPARE(state.previous.revision, 1U);
    }

    void aPreviewSelectsItsKernelAndKeepsTheOthersListed() {
        WindowFixture ui;
        Builder& builder = ui.workspace.builder;
        QVERIFY(ui.open(ui.files.write("two.cu", withSlowHostCode(twoKernels()))));
        const auto& picker = *ui.panel<KernelPanel>().findChild<KernelPicker*>();
        const QSignalSpy removals(picker.model(), &QAbstractItemModel::rowsRemoved);
        connect(&builder, &Builder::changed, &builder, [&] {
            if (builder.target().goodPreview)
                builder.stop();
        });
        ui.retype("2001", "2003");
        ui.workspace.inspection.selectKernel("first(int*)");
        QVERIFY(ui.waitUntilIdle());

        QVERIFY(ui.latest().isPreview && !builder.isUpToDate());
        QCOMPARE(ui.latest().kernels.size(), 1);
        QCOMPARE(picker.currentText(), "second(int*)");
        QVERIFY(picker.count() == 2 && removals.isEmpty());
        QVERIFY(ui.panel<KernelPanel>().notice().startsWith("Preview"));
        QVERIFY(ui.panel<PtxPanel>().view().content().contains("2003"));

        ui.workspace.inspection.selectKernel("first(int*)");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(ui.panel<KernelPanel>().notice().startsWith("Stale"));
        QVERIFY(ui.panel<PtxPanel>().view().content().contains("1001"));

        // A run needs the whole file's build.
        disconnect(&builder, &Builder::changed, &builder, nullptr);
        ui.trigger("Run");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY(builder.isUpToDate());
        QCOMPARE(picker.currentText(), "first(int*)");
    }
};

WD_REGISTER_TEST(TabsTest)

} // namespace warpdesk::test

#include "tabs_test.moc"

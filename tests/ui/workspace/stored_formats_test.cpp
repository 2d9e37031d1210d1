#include "core/base/stage_cache.h"
#include "tests/core/device/driver_double.h"
#include "tests/ui/window_fixture.h"
#include "ui/editor/preferences.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/recent_files.h"
#include "ui/shell/stored_choices.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/remotes.h"
#include "ui/workspace/workspace_keeper.h"

#include <QDirIterator>

namespace warpdesk::test {

/// What earlier versions stored must open for ever. Never change these expectations, nor tests/data/workspaces.
class StoredFormatsTest : public QObject {
    Q_OBJECT

    /// A copy of the files of format 1, with the paths in them moved to the copy.
    struct Home : Files {
        Home() {
            const QByteArray storedFolder = "/home/user/kernels";
            const QByteArray folder = path("kernels").toUtf8();
            // The consent to a project's options is stored under a digest of the project's path.
            const auto consentKey = [](const QByteArray& in) { return digest(in + "/allowed.warpdesk").toHex(); };
            const QDir data(sourcePath("tests/data/workspaces/format-1"));
            for (QDirIterator files(data.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
                QByteArray bytes = readFile(files.next()).value();
                bytes.replace(storedFolder, folder).replace(consentKey(storedFolder), consentKey(folder));
                write(data.relativeFilePath(files.filePath()), bytes);
            }
        }
    };

    /// The program, started in that home.
    struct Started {
        Home home;
        QSettings settings{home.path("warpdesk.conf"), QSettings::IniFormat};
        Workspace workspace{settings};
        MainWindow window{workspace, settings};
        WorkspaceKeeper keeper{workspace.documents, window.projects(), home.path()};
    };

private Q_SLOTS:
    void cleanup() {
        applyTheme(false);
        applyEditorPreferences({});
    }

    void formatOneBringsBackUnsavedText() {
        Started ui;
        ui.keeper.restore(WorkspaceKeeper::Restore::Everything);
        QCOMPARE(ui.window.findChild<EditorArea*>()->error(), "");
        QStringList tabs;
        for (const Document* document : ui.workspace.documents.all())
            tabs.append(fill("%1%2%3: %4", document->name(), document->isModified() ? "*" : "",
                             document->conflictsWithDisk() ? " (in conflict)" : "", document->text()));
        QCOMPARE(tabs, QStringList({"scale.cu*: __global__ void scale(float* p) {\n    p[threadIdx.x] *= FACTOR;\n}\n",
                                    "wide.cu*: // café, edited\r\n", "changed.cu* (in conflict): // mine\n",
                                    "untitled.cu*: // never saved\n", "linked.cu: // linked\n"}));
        QVERIFY(ui.workspace.documents.all()[1]->file().encoding == QStringConverter::Utf16LE);
        QVERIFY(ui.workspace.documents.all()[3]->kind() == Document::Kind::Untitled);
    }

    void formatOneBringsBackOptionsAndLaunches() {
        Started ui;
        ui.keeper.restore(WorkspaceKeeper::Restore::Everything);
        Documents& documents = ui.workspace.documents;
        QVERIFY(documents.current() != nullptr);
        const Document& scale = *documents.current();
        QCOMPARE(scale.name(), "scale.cu");
        QVERIFY(scale.place().line == 2 && scale.place().column == 4);
        QVERIFY(scale.options().architectures == QList<Architecture>{{86}} && scale.options().compile.fastMath);
        QCOMPARE(scale.options().compile.macros, QStringList{"FACTOR=3"});
        QCOMPARE(scale.options().tuning.byKernel["scale"].maxRegisters, 32);
        const LaunchPlans plans{
            {{.kernel = "scale", .size = Dim3{64}, .block = Dim3{32}, .arguments = {"f32[64]=iota"}}},
            {{"scale", {.axes = {{"FACTOR", {"2", "3"}}}}}}};
        QVERIFY(scale.plans() == plans);

        const Document& linked = *documents.all().last();
        const ProjectLink link = ui.window.projects().linkOf(&linked);
        QCOMPARE(link.path, ui.home.path("kernels/linked.warpdesk"));
        QCOMPARE(link.withheld.flags, QStringList{"-ccbin=g++-12"});
        QVERIFY(!link.conflictsWithDisk && !ui.window.projects().isModified(linked));

        const Document* closed = documents.open(ui.home.path("kernels/closed.cu"));
        QVERIFY(closed != nullptr && closed->options().compile.standard == 20 && closed->place().column == 3);
    }

    void theFirstSettingsTakeEffect() {
        Started ui;
        QVERIFY(theme().isDark && !ui.workspace.builder.isLive() && !reopensWorkspace(ui.settings));
        const EditorPreferences editor = editorPreferences();
        QCOMPARE(editor.fontFamily, "DejaVu Sans Mono");
        QVERIFY(editor.fontSize == 13 && editor.tabWidth == 2 && editor.showsWhitespace && !editor.completesUnasked);

        const QList<RemoteState>& remotes = ui.workspace.machine.remotes().all();
        QCOMPARE(remotes.size(), 1);
        QVERIFY(remotes[0].remote == (Remote{"gpubox", "ssh gpubox", "~/bin/warpdesk-worker"}));

        auto* recent = ui.window.findChild<RecentFiles*>();
        Q_EMIT recent->aboutToShow();
        QVERIFY(recent->actions()[0]->text().startsWith("linked.warpdesk"));
        QVERIFY(recent->actions()[1]->text().startsWith("scale.cu"));

        const Document* allowed = ui.window.projects().open(ui.home.path("kernels/allowed.warpdesk"));
        QVERIFY(allowed != nullptr);
        QCOMPARE(allowed->options().compile.extraFlags, QStringList{"-ccbin=g++-12"});
    }

    void theFirstSettingsChooseTheDeviceAndAddAToolkit() {
        const DriverDouble withGpu;
        const Home home;
        const QString ptxas =
            home.writeScript("kernels/cuda/bin/ptxas", fill(R"(exec '%1' "$@")", realToolkit().ptxas));
        QSettings settings(home.path("warpdesk.conf"), QSettings::IniFormat);
        const Workspace workspace(settings);
        QTRY_VERIFY_WITH_TIMEOUT(workspace.machine.isKnown(), 60'000);
        QCOMPARE(workspace.machine.toolkit(home.path("kernels/cuda")).value().ptxas, ptxas);
        QVERIFY(!workspace.machine.environment()->cuda.gpus.isEmpty());
        QCOMPARE(workspace.launches->device().value().title(), "Emulator");
    }
};

WD_REGISTER_TEST(StoredFormatsTest)

} // namespace warpdesk::test

#include "stored_formats_test.moc"

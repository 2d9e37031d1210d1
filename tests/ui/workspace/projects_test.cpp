#include "core/project_file/project_file.h"
#include "tests/ui/dialog_answers.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/notice.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/projects.h"

namespace warpdesk::test {

class ProjectsTest : public QObject {
    Q_OBJECT

    static constexpr auto kernel = "__global__ void k(int* p) { *p = VALUE; }\n";

    static QByteArray projectWith(const QByteArray& build) {
        return R"({"format": 1, "source": "k.cu", "build": {"arch": ["sm_90"], "compiler": "nvrtc", )" + build + "}}";
    }

    static void define(WindowFixture& ui, const QString& macro) {
        ui.workspace.builder.changeOptions([&](BuildOptions& options) { options.compile.macros = {macro}; });
    }

private Q_SLOTS:
    void optionsAndLaunchesAreSavedAndOpened() {
        WindowFixture ui;
        ui.trigger("Live");
        QVERIFY(ui.open(ui.files.write("src/k.cu", kernel)));
        const LaunchPlans plans{{{.kernel = "k", .size = Dim3{32}, .arguments = {"@in.npy"}}},
                                {{"k", {.axes = {{"VALUE", {"1", "2"}}}}}}};
        ui.editor().document().changePlans([&](LaunchPlans& own) { own = plans; });
        ui.workspace.builder.changeOptions(
            [](BuildOptions& options) { options.compile.extraFlags = {"--fmad=false"}; });
        answerFileDialog(ui.files.path("k"));
        ui.trigger("Save Project As…");
        QVERIFY(readFile(ui.files.path("k.warpdesk")).value().contains("\"@src/in.npy\""));

        define(ui, "VALUE=7");
        const BuildOptions options = ui.workspace.builder.options();
        answerQuestion(QMessageBox::Save);
        ui.trigger("Close");
        ui.window.openPath(ui.files.path("k.warpdesk"));
        // The flag was the user's own, so nothing is asked.
        QCOMPARE(ui.named<Notice>("Options to allow").text(), "");
        QVERIFY(ui.editor().document().options() == options && ui.editor().document().plans() == plans);
        QVERIFY(!ui.window.projects().isModified(ui.editor().document()));

        answerFileDialog(ui.files.path("copy.cu"));
        ui.trigger("Save As…");
        QCOMPARE(ui.editor().document().plans().launches.first().arguments, QStringList{"@src/in.npy"});
        QCOMPARE(ui.window.projects().linkOf(&ui.editor().document()).path, "");
    }

    void aLaunchThatWasNeverEditedIsSavedToo() {
        WindowFixture ui;
        QVERIFY(ui.open(ui.files.write("k.cu", "__global__ void k(int* p) { *p = 1; }\n")));
        answerFileDialog(ui.files.path("k"));
        ui.trigger("Save Project As…");
        QVERIFY(readProject(ui.files.path("k.warpdesk"))->plans.launches == QList{ui.workspace.launches->spec()});
    }

    void nothingIsStartedOrWrittenUntilAllowed() {
        WindowFixture ui;
        ui.files.write("k.cu", kernel);
        const QString tool =
            ui.files.writeScript("tool", fill("touch \"$0.ran\"\nexec '%1' \"$@\"", realToolkit().ptxas));
        const QByteArray guarded = R"("define": ["VALUE=1"], "ptxas": "./tool", "keep": "kept", "flags": ["-w"])";
        const QString path = ui.files.write("k.warpdesk", projectWith(guarded));
        const auto& question = ui.named<Notice>("Options to allow");
        ui.window.openPath(path);
        QVERIFY(ui.waitUntilIdle() && ui.latest().ok());
        QVERIFY(QApplication::activeModalWidget() == nullptr);
        QVERIFY2(question.text().contains(tool) && question.text().contains("\"-w\""), qPrintable(question.text()));
        ui.screenshot("project-options");

        // To decline, save and open again is no consent, and drops nothing from the file.
        QVERIFY(clickButton(ui.window, "Not Now"));
        define(ui, "VALUE=2");
        ui.trigger("Save");
        ui.trigger("Close");
        ui.window.openPath(path);
        QVERIFY(ui.waitUntilIdle() && question.text().contains(tool));
        QVERIFY(!QFile::exists(tool + ".ran") && !QFile::exists(ui.files.path("kept")));

        QVERIFY(clickButton(ui.window, "Allow"));
        QVERIFY(ui.waitUntilIdle() && ui.latest().ok());
        QVERIFY(QFile::exists(tool + ".ran") && QFile::exists(ui.files.path("kept")));
        ui.trigger("Close");
        ui.window.openPath(path);
        QCOMPARE(question.text(), "");

        ui.files.write("k.warpdesk", projectWith(R"("flags": ["-ccbin=other"])"));
        QTRY_VERIFY(question.text().contains("-ccbin=other"));
        QCOMPARE(ui.workspace.builder.options().compile.extraFlags, QStringList());
    }

    void aProjectFollowsTheDiskOrAsks() {
        WindowFixture ui;
        ui.trigger("Live");
        ui.files.write("k.cu", kernel);
        const QString path = ui.files.write("k.warpdesk", projectWith(R"("define": ["A"])"));
        const auto macros = [&] { return ui.workspace.builder.options().compile.macros.join(' '); };
        ui.window.openPath(path);
        ui.files.write("k.warpdesk", projectWith(R"("define": ["B"])"));
        QTRY_COMPARE(macros(), "B");

        define(ui, "MINE");
        ui.files.write("k.warpdesk", projectWith(R"("define": ["C"])"));
        QTRY_VERIFY(!ui.named<Notice>("Project changed on disk").text().isEmpty());
        QCOMPARE(macros(), "MINE");
        QVERIFY(clickButton(ui.window, "Reload"));
        QCOMPARE(macros(), "C");

        const QByteArray newer = R"({"format": 2})";
        define(ui, "MINE");
        ui.files.write("k.warpdesk", newer);
        answerQuestion(QMessageBox::Save);
        ui.trigger("Save");
        QVERIFY(ui.window.findChild<EditorArea*>()->error().contains("newer Warpdesk"));
        QCOMPARE(readFile(path).value(), newer);
    }
};

WD_REGISTER_TEST(ProjectsTest)

} // namespace warpdesk::test

#include "projects_test.moc"

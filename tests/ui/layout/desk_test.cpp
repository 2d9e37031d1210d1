#include "tests/ui/dialog_answers.h"
#include "tests/ui/window_fixture.h"
#include "ui/code/figures_bar.h"
#include "ui/code/sass_panel.h"
#include "ui/editor/preferences.h"
#include "ui/toolbar/kernel_picker.h"
#include "ui/toolbar/template_form.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenu>
#include <QStatusBar>
#include <QTabBar>
#include <QTextDocument>
#include <QToolButton>

namespace warpdesk::test {

class DeskTest : public QObject {
    Q_OBJECT

    static QStringList panelsInSight(const Desk& desk) {
        QStringList names;
        for (const Panel* panel : desk.panels())
            if (panel->isVisible())
                names.append(panel->objectName());
        return names;
    }

    static int rightEdgeOf(const CodeView& view, int line) {
        return view.send(CodeView::SCI_POINTXFROMPOSITION, 0, view.send(CodeView::SCI_GETLINEENDPOSITION, line - 1));
    }

    static QMenu& contextMenuOf(QWidget& widget, QPoint at) {
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, widget.mapToGlobal(at));
        QApplication::sendEvent(&widget, &event);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu == nullptr)
            qFatal("No menu opened.");
        return *menu;
    }

    static bool take(QMenu& menu, const QString& title) {
        const QList<QAction*> actions = menu.actions();
        const auto found = std::ranges::find(actions, title, &QAction::iconText);
        if (found != actions.end())
            (*found)->trigger();
        menu.close();
        WindowFixture::settle();
        return found != actions.end();
    }

private Q_SLOTS:
    void aSmallScreenHolds80ColumnsAnd34LinesBesideWholeSass() {
        WindowFixture ui;
        ui.window.openExample("sgemm.cu");
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(ui.window.size(), QSize(1366, 768));
        const auto& sass = ui.named<CodeView>("SASS");
        QVERIFY(sass.isVisible() && sass.lines() > 100);
        for (int line = 1; line <= sass.lines(); ++line)
            QVERIFY2(rightEdgeOf(sass, line) <= sass.viewport()->width(), sass.lineBytes(line));
        ui.screenshot("desk-sgemm");

        SourceEditor& editor = ui.editor();
        QVERIFY(editor.send(CodeView::SCI_LINESONSCREEN) >= 34);
        ui.trigger("Live");
        editor.insertAt(QString(80, 'x') + '\n', 0, 0);
        QVERIFY(rightEdgeOf(editor, 1) <= editor.viewport()->width());
    }

    void eachTaskHasItsPanelsAndKeepsTheFigures() {
        WindowFixture ui;
        QVERIFY(ui.open(samplePath("saxpy.cu")));
        const QList<std::pair<QString, QStringList>> tasks{{"Run", {"launch", "run"}},
                                                           {"Debug", {"debug", "trace"}},
                                                           {"Tune", {"occupancy", "tuning"}},
                                                           {"GPUs", {"devices"}},
                                                           {"Code", {"ptx", "sass"}}};
        for (const auto& [task, panels] : tasks) {
            ui.trigger(task + " Task");
            QCOMPARE(panelsInSight(ui.desk()), panels);
            QCOMPARE(ui.editor().isVisible(), task != "GPUs");
            QVERIFY(ui.window.findChild<FiguresBar*>()->isVisible());
        }
        QCOMPARE(ui.window.focusWidget(), &ui.editor());
    }

    void theFiguresShowTheirChange() {
        WindowFixture ui;
        QVERIFY(ui.open(ui.files.write("k.cu",
                                       "__global__ void k(float* p) {\n    __shared__ float tile[256];\n"
                                       "    tile[threadIdx.x] = *p;\n    __syncthreads();\n    p[1] = tile[3];\n}\n")));
        const auto& figures = *ui.window.findChild<FiguresBar*>();
        QVERIFY2(figures.text().contains(fill("no spills · %1 shared · 100 %", byteSize(1024))),
                 qPrintable(figures.text()));
        ui.retype("256", "768");
        QVERIFY(ui.waitUntilIdle());
        QVERIFY2(figures.text().contains(fill("%1 shared ▲%2", byteSize(3072), byteSize(2048))),
                 qPrintable(figures.text()));
    }

    void theDrawerOpensForAnErrorWithoutMovingItsLineAndClosesAfterwards() {
        WindowFixture ui;
        QVERIFY(ui.open(ui.files.write("k.cu", "__global__ void k(int* p) {\n    *p = 1;\n}\n")));
        const Panel& problems = ui.desk().panel("problems");
        QVERIFY(!problems.isVisible());
        const QPoint corner = ui.editor().mapTo(&ui.window, QPoint());
        ui.retype("1", "unknown");
        QTRY_VERIFY_WITH_TIMEOUT(problems.isVisible(), 60'000);
        QCOMPARE(ui.editor().mapTo(&ui.window, QPoint()), corner);
        QCOMPARE(ui.editor().firstVisibleLine(), 0);
        QCOMPARE(ui.window.statusBar()->findChild<QToolButton*>()->text(), "1 error");
        ui.screenshot("desk-error");
        ui.retype("unknown", "2");
        QTRY_VERIFY_WITH_TIMEOUT(!problems.isVisible(), 60'000);

        for (const bool isOpen : {true, false}) {
            QVERIFY(clickButton(*ui.window.statusBar(), "JIT"));
            QCOMPARE(ui.desk().panel("jit").isVisible(), isOpen);
        }
    }

    void aPanelFloatsAndDocksWhenItsWindowCloses() {
        WindowFixture ui;
        QVERIFY(ui.open(samplePath("saxpy.cu")));
        Panel& sass = ui.desk().panel("sass");
        QTabBar& tabs = ui.desk().groupOf(sass).tabs();
        QTest::mousePress(&tabs, Qt::LeftButton, {}, tabs.tabRect(1).center());
        QTest::mouseRelease(&tabs, Qt::LeftButton, {}, {-300, 300});
        QVERIFY(sass.window() != &ui.window);
        ui.trigger("Run Task");
        QVERIFY(sass.isVisible());
        sass.window()->close();
        QCOMPARE(sass.window(), &ui.window);
    }

    void aLayoutOfDocksKeepsItsClosedAndFloatingPanels() {
        const Files files;
        QSettings settings(files.path("settings.ini"), QSettings::IniFormat);
        QMainWindow old;
        for (const char* name : {"ptx", "sass", "mix", "log", "devices"}) {
            auto* dock = new QDockWidget;
            dock->setObjectName(name);
            old.addDockWidget(Qt::RightDockWidgetArea, dock);
        }
        old.show();
        old.findChild<QDockWidget*>("ptx")->close();
        old.findChild<QDockWidget*>("devices")->setFloating(true);
        const QByteArray state = old.saveState();
        settings.setValue("layout", state);

        Workspace workspace(settings);
        MainWindow window(workspace, settings);
        window.show();
        const Desk& desk = *window.findChild<Desk*>();
        for (const Panel* panel : desk.panels())
            QCOMPARE(desk.groupOf(*panel).placeOf(*panel), panel->objectName() == "ptx" ? PanelGroup::Place::Hidden
                                                           : panel->objectName() == "devices"
                                                               ? PanelGroup::Place::Floating
                                                               : PanelGroup::Place::Docked);
        QVERIFY(window.close());
        QCOMPARE(settings.value("layout").toByteArray(), state);
    }

    void theWelcomePageOpensAnExampleAndRecentWork() {
        WindowFixture ui;
        ui.trigger("Live");
        ui.screenshot("desk-first-start");
        ui.named<QAbstractButton>("SAXPY: a first kernel").click();
        QCOMPARE(ui.editor().document().name(), "saxpy.cu");
        ui.trigger("Close");
        const QString path = ui.files.write("<b>a&b.cu", "");
        ui.window.openPath(path);
        ui.trigger("Close");
        ui.screenshot("desk-welcome");
        ui.named<QAbstractButton>("<b>a&b.cu").click();
        QCOMPARE(ui.editor().document().path(), path);
    }

    void aTemplateIsInstantiatedFromTheKernelPicker() {
        WindowFixture ui;
        QVERIFY(ui.open(ui.files.write("k.cu", "template <class T, int N>\n__global__ void fill(T* p) { *p = N; }\n")));
        auto& picker = *ui.window.findChild<KernelPicker*>();
        Q_EMIT picker.activated(picker.count() - 1);
        QTRY_VERIFY(picker.templateForm().isVisible());
        ui.named<QLineEdit>("class T").setText("double");
        ui.named<QLineEdit>("int N").setText("7");
        QVERIFY(clickButton(picker.templateForm(), "Instantiate"));
        QVERIFY(ui.waitUntilIdle());
        QCOMPARE(picker.currentText(), "fill<double, 7>");
    }

    void aLongNameIsShortenedInTheCodeAndWholeOnHover() {
        WindowFixture ui;
        const QString whole = "k<Wrapped<Wrapped<Wrapped<Wrapped<Wrapped<Wrapped<int> > > > > >, 77>";
        QVERIFY(ui.open(ui.files.write("k.cu", "template <class> struct Wrapped;\ntemplate <class, int N> __global__ "
                                               "void k(int* p) { *p = N; }\ntemplate __global__ void " +
                                                   whole.toUtf8() + "(int*);\n")));
        for (const char* pane : {"PTX", "SASS"}) {
            const auto& view = ui.named<CodeView>(pane);
            QVERIFY2(view.content().contains(", 77>") && !view.content().contains(whole.toUtf8()), view.content());
            QTextDocument tip;
            tip.setHtml(view.helpAt(static_cast<int>(view.content().indexOf("k<Wrapped")) + 3));
            QCOMPARE(tip.toPlainText(), whole);
        }
    }

    void contextMenusOfferWhatAppliesThere() {
        WindowFixture ui;
        const QString other = ui.files.write("other.cu", "int x;\n");
        QVERIFY(ui.open(other));
        QVERIFY(!take(contextMenuOf(*ui.editor().viewport(), {100, 8}), "Run"));
        QVERIFY(take(contextMenuOf(*ui.editor().viewport(), {100, 8}), "Toggle Comment"));
        QCOMPARE(ui.editor().document().text(), "// int x;\n");
        ui.trigger("Undo");

        QVERIFY(ui.open(samplePath("saxpy.cu")));
        QVERIFY(take(contextMenuOf(*ui.editor().viewport(), {100, 8}), "Run"));
        QCOMPARE(ui.desk().task(), Task::Run);
        QVERIFY(ui.waitUntilIdle());
        auto& tabs = ui.named<QTabBar>("Open files");
        QVERIFY(take(contextMenuOf(tabs, tabs.tabRect(0).center()), "Copy Path"));
        QCOMPARE(QApplication::clipboard()->text(), other);
        QVERIFY(take(contextMenuOf(tabs, tabs.tabRect(0).center()), "Close Others"));
        QCOMPARE(tabs.count(), 1);
        QCOMPARE(ui.editor().document().path(), other);
    }
};

WD_REGISTER_TEST(DeskTest)

} // namespace warpdesk::test

#include "desk_test.moc"

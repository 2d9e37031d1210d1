#include "core/project_file/examples.h"
#include "ui/build/locate_header.h"
#include "ui/build/problems_panel.h"
#include "ui/code/diff_panel.h"
#include "ui/code/ptx_panel.h"
#include "ui/code/sass_panel.h"
#include "ui/editor/preferences.h"
#include "ui/files/files_panel.h"
#include "ui/layout/desk.h"
#include "ui/machine/self_test_panel.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/document_notices.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/main_window.h"
#include "ui/shell/manual_window.h"
#include "ui/shell/pane_focus.h"
#include "ui/shell/quick_open.h"
#include "ui/shell/recent_files.h"
#include "ui/shell/stored_choices.h"
#include "ui/shell/welcome_page.h"
#include "ui/theme/icons.h"
#include "ui/toolbar/build_bar.h"
#include "ui/toolbar/kernel_picker.h"
#include "ui/toolbar/template_form.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolButton>

namespace warpdesk {

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    Documents& documents = workspace_.documents;
    addOpeningEntries(*menu);
    auto* recent = new RecentFiles(settings_, menu);
    menu->addMenu(recent);
    connect(recent, &RecentFiles::chosen, files_, &FileCommands::openPath);
    connect(files_, &FileCommands::folderOpened, recent, [recent](const QString& path) { recent->add(path + '/'); });
    connect(projects_, &Projects::used, recent, &RecentFiles::add);
    connect(&documents, &Documents::tabAdded, recent, [recent](const Document* document) {
        if (document->kind() != Document::Kind::Untitled)
            recent->add(document->path());
        connect(document, &Document::pathChanged, recent, [recent, document] { recent->add(document->path()); });
    });
    menu->addSeparator();
    menu->addAction("&Save", QKeySequence::Save, this, [this, &documents] { files_->save(documents.current()); });
    menu->addAction("Save &As…", QKeySequence("Ctrl+Shift+S"), this,
                    [this, &documents] { files_->saveAs(documents.current()); });
    menu->addAction("Save Pro&ject As…", QKeySequence("Ctrl+Alt+P"), this,
                    [this, &documents] { files_->saveProjectAs(documents.current()); });
    QAction* review = menu->addAction("Re&view the Project's Options", findChild<DocumentNotices*>(),
                                      &DocumentNotices::reviewWithheld);
    connect(menu, &QMenu::aboutToShow, review,
            [this, review] { review->setEnabled(findChild<DocumentNotices*>()->hasWithheld()); });
    menu->addSeparator();
    for (const auto& [title, kind] :
         {std::pair{"Export &PTX…", FileCommands::Output::Ptx}, {"Export C&ubin…", FileCommands::Output::Cubin}}) {
        QAction* action = menu->addAction(title, this, [this, output = kind] { files_->exportOutput(output); });
        action->setEnabled(false);
        connect(&workspace_.builder, &Builder::resultsChanged, action,
                [this, action, output = kind] { action->setEnabled(files_->canExport(output)); });
    }
    menu->addSeparator();
    menu->addAction("&Close", QKeySequence("Ctrl+W"), this, [this, &documents] { files_->close(documents.current()); });
    QAction* closeFolder = menu->addAction("Close Fol&der", this, [&documents] { documents.setFolder({}); });
    closeFolder->setEnabled(!documents.folder().isEmpty());
    connect(&documents, &Documents::folderChanged, closeFolder,
            [&documents, closeFolder] { closeFolder->setEnabled(!documents.folder().isEmpty()); });
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addOpeningEntries(QMenu& menu) {
    auto* tree = findChild<FilesPanel*>();
    auto* quickOpen = new QuickOpen(workspace_.documents, *this);
    QAction* create =
        menu.addAction(icon("add", &Theme::accent), "&New", QKeySequence::New, files_, &FileCommands::createKernel);
    QAction* open =
        menu.addAction(icon("file", &Theme::accent), "&Open…", QKeySequence::Open, files_, &FileCommands::open);
    QAction* openFolder = menu.addAction(icon("browse", &Theme::accent), "Open &Folder…", QKeySequence("Ctrl+Shift+O"),
                                         files_, &FileCommands::openFolder);
    QAction* goToFile = menu.addAction(icon("files", &Theme::accent), "&Go to File…", QKeySequence("Ctrl+P"), quickOpen,
                                       &QuickOpen::start);
    auto* tutorial = new QAction(icon("book", &Theme::accent), "Tutorial", this);
    connect(tutorial, &QAction::triggered, this, [this] { ManualWindow::open(*this, "docs/tutorial.md"); });
    for (QAction* action : {create, open, openFolder, goToFile})
        action->setIconVisibleInMenu(false);
    welcome_->offer({openFolder, open, create, tutorial}, {goToFile});
    tree->offerInMessage(openFolder);
    connect(files_, &FileCommands::folderOpened, tree, &Panel::reveal);
    connect(tree, &FilesPanel::chosen, files_, &FileCommands::openPath);
    connect(quickOpen, &QuickOpen::chosen, this, [this](const QString& path, int line) {
        if (line > 0)
            workspace_.documents.open(path, line);
        else
            openPath(path);
        editors_->focusCurrent();
    });
}

QAction& MainWindow::addBuildMenu() {
    QMenu* menu = menuBar()->addMenu("&Build");
    Builder& builder = workspace_.builder;
    QAction* build = menu->addAction(icon("build"), "&Build", QKeySequence("Ctrl+B"), this, [this] {
        workspace_.builder.rebuild();
        nextProblem_ = 0;
    });
    QAction* stop = menu->addAction(icon("stop", &Theme::error), "&Stop", QKeySequence("Ctrl+."), this, [this] {
        workspace_.builder.stop();
        workspace_.inspection.stop();
    });
    QAction* live = menu->addAction(icon("live"), "&Live");
    live->setToolTip("Build shortly after typing stops");
    live->setCheckable(true);
    live->setChecked(builder.isLive());
    QAction* instantiate =
        menu->addAction("&Instantiate a Template…", &findChild<KernelPicker*>()->templateForm(), &TemplateForm::open);
    menu->addAction("Build This &Header Alone", &builder.subjectChoice(), &SubjectChoice::buildAlone);
    menu->addSeparator();
    menu->addAction("&Next Problem", QKeySequence("F8"), this, &MainWindow::goToNextProblem);
    menu->addAction("Go to the &Register Peak", QKeySequence("Ctrl+Shift+R"), findChild<SassPanel*>(),
                    &SassPanel::goToPeak);
    menu->addAction("Go to the Ho&ttest Loop", QKeySequence("Ctrl+Alt+H"), this, [sass = findChild<SassPanel*>()] {
        sass->reveal();
        sass->goToHottestLoop();
    });
    menu->addAction("&Pin as Baseline", QKeySequence("Ctrl+Shift+B"), this, [diff = findChild<DiffPanel*>()] {
        diff->pinBaseline();
        diff->reveal();
    });
    menu->addSeparator();
    menu->addAction("Choose P&ython…", this, [this] { choosePython(workspace_.builder, this); });
    QAction* options =
        menu->addAction(icon("options"), "&Options…", QKeySequence("Ctrl+,"), this, &MainWindow::editOptions);

    options->setToolTip("Build options (Ctrl+,)");
    build->setToolTip("Build (Ctrl+B)");
    buildBar_->addActions({options, build, live});
    for (QAction* action : {options, build})
        qobject_cast<QToolButton*>(buildBar_->widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonIconOnly);
    for (QAction* action : {options, build, live, stop})
        action->setIconVisibleInMenu(false);
    connect(live, &QAction::toggled, this, [this](bool isLive) {
        workspace_.builder.setLive(isLive);
        settings_.setValue("live", isLive);
    });
    const auto enable = [this, build, stop, options, instantiate] {
        const Document* subject = workspace_.builder.subject();
        build->setEnabled(subject != nullptr);
        instantiate->setEnabled(subject != nullptr && subject->language() == Language::Cuda);
        options->setEnabled(build->isEnabled());
        stop->setEnabled(workspace_.builder.isBuilding() || workspace_.inspection.isDisassembling());
    };
    connect(&builder, &Builder::subjectChanged, this, enable);
    connect(&builder, &Builder::buildingChanged, this, enable);
    connect(&workspace_.inspection, &Inspection::disassemblingChanged, this, enable);
    enable();
    return *stop;
}

void MainWindow::addLayoutEntries(QMenu& menu) {
    menu.addActions(desk_->taskActions());
    menu.addSeparator();
    menu.addAction("Editor", QKeySequence("Alt+0"), this, [this] {
        desk_->showEditors();
        editors_->focusCurrent();
    });
    const QStringList numbered{"ptx", "sass", "kernel", "tuning", "occupancy", "mix", "problems", "log", "run"};
    QMenu* panels = menu.addMenu("P&anels");
    QMenu* shown = menu.addMenu("&Show or Hide");
    for (Panel* panel : desk_->panels()) {
        const qsizetype number = numbered.indexOf(panel->objectName()) + 1;
        const QString key = panel->objectName() == "files" ? "Ctrl+Shift+E" : number > 0 ? fill("Alt+%1", number) : "";
        panels->addAction(panel->windowTitle(), QKeySequence(key), panel, [panel] {
            panel->reveal();
            // Once the panel has been filled.
            QTimer::singleShot(0, panel, [panel] { focusPane(*panel); });
        });
        PanelGroup& group = desk_->groupOf(*panel);
        QAction* toggle = shown->addAction(panel->windowTitle(), panel, [&group, panel] {
            group.placeOf(*panel) == PanelGroup::Place::Hidden ? panel->reveal()
                                                               : group.setPlace(*panel, PanelGroup::Place::Hidden);
        });
        toggle->setCheckable(true);
        connect(shown, &QMenu::aboutToShow, toggle,
                [&group, panel, toggle] { toggle->setChecked(group.placeOf(*panel) != PanelGroup::Place::Hidden); });
    }
    menu.addAction("Open or Close the Dra&wer", QKeySequence("Ctrl+J"), desk_, &Desk::toggleDrawer);
    menu.addAction("&Reset Layout", desk_, &Desk::resetLayout);
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    menu->addAction("&Command Palette…", QKeySequence("Ctrl+Shift+P"), this,
                    [this] { palette_->start({}, editors_->viewInUse()); });
    menu->addSeparator();
    addLayoutEntries(*menu);
    menu->addSeparator();
    QAction* stripes = menu->addAction("Colour &Every Line's Code", this, [this] {
        changeEditorPreferences(
            settings_, [](EditorPreferences& preferences) { preferences.showsStripes = !preferences.showsStripes; });
    });
    stripes->setCheckable(true);
    connect(menu, &QMenu::aboutToShow, stripes, [stripes] { stripes->setChecked(editorPreferences().showsStripes); });
    menu->addMenu("PTX &Filters")->addActions(findChild<PtxPanel*>()->actions());
    menu->addActions(findChild<SassPanel*>()->actions());
    menu->addSeparator();
    menu->addAction("&Next Tab", QKeySequence("Ctrl+PgDown"), this, [this] { editors_->showNextTab(1); });
    menu->addAction("&Previous Tab", QKeySequence("Ctrl+PgUp"), this, [this] { editors_->showNextTab(-1); });
    menu->addAction("Next Pane", QKeySequence("F6"), this, [this] { focusNextPane(*this, 1); });
    menu->addAction("Previous Pane", QKeySequence("Shift+F6"), this, [this] { focusNextPane(*this, -1); });
    menu->addSeparator();
    menu->addAction("Zoom &In", this, [this] { zoomEditors(settings_, 1); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    menu->addAction("Zoom &Out", QKeySequence("Ctrl+-"), this, [this] { zoomEditors(settings_, -1); });
    menu->addAction("&Usual Size", QKeySequence("Ctrl+0"), this, [this] { zoomEditors(settings_, 0); });
    QAction* dark = menu->addAction("&Dark Theme", this, [this] { chooseTheme(settings_, !theme().isDark); });
    dark->setCheckable(true);
    connect(menu, &QMenu::aboutToShow, dark, [dark] { dark->setChecked(theme().isDark); });
}

void MainWindow::addExamplesMenu() {
    QMenu* menu = menuBar()->addMenu("E&xamples");
    for (const Example& example : examples())
        menu->addAction(example.title, this, [this, name = example.file] { openExample(name); });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Manual", QKeySequence::HelpContents, this,
                    [this] { ManualWindow::open(*this, "README.md#manual"); });
    menu->addAction("&Tutorial", this, [this] { ManualWindow::open(*this, "docs/tutorial.md"); });
    menu->addAction("&Keys", this, [this] { ManualWindow::open(*this, "docs/window.md#keys"); });
    menu->addSeparator();
    menu->addAction("Run the &Self-Test", this, [selfTest = findChild<SelfTestPanel*>()] {
        selfTest->reveal();
        selfTest->run();
    });
    menu->addSeparator();
    menu->addAction("&About Warpdesk", this, [this] {
        QMessageBox::about(this, "About Warpdesk",
                           "Warpdesk " WARPDESK_VERSION
                           ", a workbench for GPU kernels.\n\nIts source is under the MIT licence. "
                           "This program links QScintilla and Qt Charts, and so is under the GPL, version 3.");
    });
    menu->addAction("About &Qt", &QApplication::aboutQt);
}

} // namespace warpdesk

#include "core/workflow/examples.h"
#include "ui/editor/source_editor.h"
#include "ui/panels/diff_panel.h"
#include "ui/panels/problems_panel.h"
#include "ui/panels/ptx_panel.h"
#include "ui/panels/sass_panel.h"
#include "ui/panels/self_test_panel.h"
#include "ui/shell/build_bar.h"
#include "ui/shell/docks.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/main_window.h"
#include "ui/theme/icons.h"

#include <QApplication>
#include <QCheckBox>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace warpdesk {

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    Documents& documents = workspace_.documents;
    menu->addAction("&New", QKeySequence::New, files_, &FileCommands::createKernel);
    menu->addAction("&Open…", QKeySequence::Open, files_, &FileCommands::open);
    menu->addSeparator();
    menu->addAction("&Save", QKeySequence::Save, this, [this, &documents] { files_->save(documents.current()); });
    menu->addAction("Save &As…", QKeySequence("Ctrl+Shift+S"), this,
                    [this, &documents] { files_->saveAs(documents.current()); });
    menu->addSeparator();
    for (const auto& [title, kind] :
         {std::pair{"Export &PTX…", FileCommands::Output::Ptx}, {"Export C&ubin…", FileCommands::Output::Cubin}}) {
        QAction* action = menu->addAction(title, this, [this, output = kind] { files_->exportOutput(output); });
        action->setEnabled(false);
        connect(&workspace_.builder, &Builder::changed, action,
                [this, action, output = kind] { action->setEnabled(files_->canExport(output)); });
    }
    menu->addSeparator();
    menu->addAction("&Close", QKeySequence("Ctrl+W"), this, [this, &documents] { files_->close(documents.current()); });
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu("&Edit");
    const auto add = [&](const char* title, QKeySequence::StandardKey key, void (*command)(QsciScintilla&)) {
        menu->addAction(title, key, this, [this, command] {
            auto* focused = qobject_cast<QsciScintilla*>(QApplication::focusWidget());
            if (QsciScintilla* view = focused != nullptr ? focused : editors_->currentEditor())
                command(*view);
        });
    };
    add("&Undo", QKeySequence::Undo, [](QsciScintilla& view) { view.undo(); });
    add("&Redo", QKeySequence::Redo, [](QsciScintilla& view) { view.redo(); });
    menu->addSeparator();
    add("Cu&t", QKeySequence::Cut, [](QsciScintilla& view) { view.cut(); });
    add("&Copy", QKeySequence::Copy, [](QsciScintilla& view) { view.copy(); });
    add("&Paste", QKeySequence::Paste, [](QsciScintilla& view) { view.paste(); });
    add("Select &All", QKeySequence::SelectAll, [](QsciScintilla& view) { view.selectAll(); });
}

void MainWindow::addBuildMenu() {
    QMenu* menu = menuBar()->addMenu("&Build");
    Builder& builder = workspace_.builder;
    QAction* build = menu->addAction(icon("build", &Theme::good), "&Build", QKeySequence("Ctrl+B"), this, [this] {
        workspace_.builder.rebuild();
        nextProblem_ = 0;
    });
    QAction* stop = menu->addAction(icon("stop", &Theme::error), "&Stop", QKeySequence("Ctrl+."), this, [this] {
        workspace_.builder.stop();
        workspace_.inspection.stop();
    });
    QAction* live = menu->addAction("&Live");
    live->setCheckable(true);
    live->setChecked(builder.isLive());
    menu->addAction("Build This &Header Alone", &builder, &Builder::makeCurrentTheSubject);
    menu->addSeparator();
    menu->addAction("&Next Problem", QKeySequence("F8"), this, &MainWindow::goToNextProblem);
    menu->addAction("Go to the &Register Peak", QKeySequence("Ctrl+Shift+R"), findChild<SassPanel*>(),
                    &SassPanel::goToPeak);
    menu->addAction("&Pin as Baseline", QKeySequence("Ctrl+Shift+B"), this, [diff = findChild<DiffPanel*>()] {
        diff->pinBaseline();
        Docks::reveal(*diff);
    });
    menu->addSeparator();
    QAction* options =
        menu->addAction(icon("options"), "&Options…", QKeySequence("Ctrl+,"), this, &MainWindow::editOptions);

    auto* liveBox = new QCheckBox("Live");
    liveBox->setToolTip("Build shortly after typing stops");
    liveBox->setChecked(builder.isLive());
    buildBar_->addActions({options, build, stop});
    buildBar_->addWidget(liveBox);
    connect(liveBox, &QCheckBox::toggled, live, &QAction::setChecked);
    connect(live, &QAction::toggled, this, [this, liveBox](bool isLive) {
        liveBox->setChecked(isLive);
        workspace_.builder.setLive(isLive);
        settings_.setValue("live", isLive);
    });
    const auto enable = [this, build, stop, options] {
        build->setEnabled(workspace_.builder.subject() != nullptr);
        options->setEnabled(build->isEnabled());
        stop->setEnabled(workspace_.builder.isBuilding() || workspace_.inspection.isDisassembling());
    };
    connect(&builder, &Builder::changed, this, enable);
    connect(&builder, &Builder::buildingChanged, this, enable);
    connect(&workspace_.inspection, &Inspection::sassChanged, this, enable);
    enable();
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    QMenu* closed = new QMenu("&Show or Hide", menu);
    for (int number = 1; QDockWidget * dock : docks_->all()) {
        menu->addAction(dock->windowTitle(), number <= 9 ? QKeySequence(fill("Alt+%1", number)) : QKeySequence(), dock,
                        [dock] { Docks::reveal(*dock->widget()); });
        closed->addAction(dock->toggleViewAction());
        ++number;
    }
    menu->addSeparator();
    menu->addMenu(closed);
    menu->addAction("&Reset Layout", docks_, &Docks::resetLayout);
    menu->addMenu("PTX &Filters")->addActions(findChild<PtxPanel*>()->actions());
    menu->addSeparator();
    menu->addAction("&Next Tab", QKeySequence("Ctrl+PgDown"), this, [this] { editors_->showNextTab(1); });
    menu->addAction("&Previous Tab", QKeySequence("Ctrl+PgUp"), this, [this] { editors_->showNextTab(-1); });
    menu->addSeparator();
    QAction* dark = menu->addAction("&Dark Theme", this, [this](bool isDark) {
        applyTheme(isDark);
        settings_.setValue("darkTheme", isDark);
    });
    dark->setCheckable(true);
    dark->setChecked(theme().isDark);
}

void MainWindow::addExamplesMenu() {
    QMenu* menu = menuBar()->addMenu("E&xamples");
    for (const Example& example : examples())
        menu->addAction(example.title, this, [this, name = example.file] { openExample(name); });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("Run the &Self-Test", this, [selfTest = findChild<SelfTestPanel*>()] {
        Docks::reveal(*selfTest);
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

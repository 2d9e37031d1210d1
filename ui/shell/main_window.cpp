#include "ui/shell/main_window.h"

#include "ui/editor/preferences.h"
#include "ui/editor/source_editor.h"
#include "ui/layout/desk.h"
#include "ui/layout/stored_layout.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/editor_area.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/options_dialog.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/stored_choices.h"
#include "ui/shell/welcome_page.h"
#include "ui/theme/icons.h"
#include "ui/toolbar/build_bar.h"
#include "ui/toolbar/run_bar.h"
#include "ui/workspace/projects.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QUrl>

namespace warpdesk {

MainWindow::MainWindow(Workspace& workspace, QSettings& settings) : workspace_(workspace), settings_(settings) {
    restoreTheme(settings);
    workspace.builder.setLive(settings.value("live", true).toBool());
    setAcceptDrops(true);
    setWindowIcon(icon("warpdesk"));
    applyEditorPreferences(EditorPreferences::read(settings));
    projects_ = new Projects(workspace.documents, settings, this);
    welcome_ = new WelcomePage(workspace.documents, settings);
    editors_ = new EditorArea(workspace, *projects_, welcome_);
    files_ = new FileCommands(workspace, *projects_, this);
    buildBar_ = new BuildBar(workspace);
    desk_ = new Desk(workspace, editors_);
    palette_ = new CommandPalette(*this);
    setCentralWidget(desk_);
    addToolBar(buildBar_);
    setStatusBar(new StatusBar(workspace, *desk_));
    addFileMenu();
    addEditMenu();
    QAction& stopBuilding = addBuildMenu();
    runBar_ = new RunBar(workspace, *menuBar()->addMenu("&Run"), stopBuilding, *this);
    // The run bar goes inside the build bar, as a toolbar of its own would take the room that the flags need.
    buildBar_->addWidget(runBar_);
    addDebugMenu();
    addViewMenu();
    addExamplesMenu();
    addHelpMenu();

    connect(files_, &FileCommands::failed, editors_, &EditorArea::showError);
    connect(welcome_, &WelcomePage::pathChosen, files_, &FileCommands::openPath);
    connect(welcome_, &WelcomePage::exampleChosen, files_, &FileCommands::openExample);
    connect(editors_, &EditorArea::sourceMenuOpening, this, &MainWindow::fillSourceMenu);
    connect(editors_, &EditorArea::closeRequested, this, [this](const QList<Document*>& documents) {
        for (Document* document : documents)
            if (!files_->close(document))
                return;
    });
    connect(editors_, &EditorArea::placeChanged, this, &MainWindow::showPlace);
    connect(&workspace.documents, &Documents::folderChanged, this, &MainWindow::showPlace);
    // A signal ends the program without closing the window.
    connect(qApp, &QCoreApplication::aboutToQuit, this, [this] {
        if (isVisible())
            rememberLayout();
    });
    showPlace();

    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        // A source beside its machine code needs all of a small screen.
        const bool isSmall = screen()->availableSize().width() < 1600;
        resize(screen()->availableSize() * (isSmall ? 1.0 : 0.9));
        if (isSmall)
            setWindowState(Qt::WindowMaximized);
    }
    restoreLayout(*desk_, settings);
}

MainWindow::~MainWindow() {
    // Deleting the tabs changes the current document, and the panels must not react while they are destroyed.
    const QSignalBlocker quiet(workspace_.documents);
    delete editors_;
}

void MainWindow::openExample(const QString& name) {
    files_->openExample(name);
}

void MainWindow::openPath(const QString& path) {
    files_->openPath(path);
}

void MainWindow::showPlace() {
    const Document* current = workspace_.documents.current();
    QString title = current != nullptr ? current->name() + (current->isModified() ? "* – " : " – ") : QString();
    if (const QString project = projects_->linkOf(current).path; !project.isEmpty())
        title += project.section('/', -1) + " – ";
    if (const QString& folder = workspace_.documents.folder(); !folder.isEmpty())
        title += folder.section('/', -1) + " – ";
    // In a title, "[*]" is Qt's place for a mark; twice means the text itself.
    setWindowTitle(title.replace("[*]", "[*][*]") + "Warpdesk");
    int line = 0;
    int column = 0;
    const SourceEditor* editor = editors_->currentEditor();
    if (editor != nullptr)
        editor->getCursorPosition(&line, &column);
    findChild<StatusBar*>()->showCursor(editor != nullptr ? fill("Ln %1, Col %2", line + 1, column + 1) : QString());
}

void MainWindow::editOptions() {
    auto* dialog = new OptionsDialog(workspace_.builder.ownOptions(), workspace_.builder.options(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        workspace_.builder.changeOptions([&](BuildOptions& options) { options = dialog->options(); });
    });
    dialog->open();
}

void MainWindow::goToNextProblem() {
    Diagnostics placed = workspace_.inspection.diagnostics();
    placed.removeIf([](const Diagnostic& diagnostic) { return diagnostic.line == 0; });
    if (placed.isEmpty())
        return;
    const Diagnostic& next = placed[nextProblem_++ % placed.size()];
    workspace_.documents.open(next.file, next.line);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_->mayQuit());
    if (event->isAccepted())
        rememberLayout();
}

void MainWindow::rememberLayout() {
    settings_.setValue("geometry", saveGeometry());
    storeLayout(*desk_, settings_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        // Accept it as a copy. After a move, the file manager would delete the file.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            openPath(url.toLocalFile());
}

void MainWindow::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return;
    const auto turn = std::div(wheelRest_ + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    wheelRest_ = turn.rem;
    if (turn.quot != 0)
        zoomEditors(settings_, turn.quot);
}

} // namespace warpdesk

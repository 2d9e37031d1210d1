#pragma once

#include "ui/workspace/workspace.h"

#include <QMainWindow>

namespace warpdesk {

class BuildBar;
class CommandPalette;
class Desk;
class EditorArea;
class FileCommands;
class Projects;
class RunBar;
class SourceEditor;
class WelcomePage;
struct CodeLine;

/// Puts the parts together, gives them their menus, and remembers the layout, the theme and Live.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow(Workspace& workspace, QSettings& settings);
    ~MainWindow() override;

    void openExample(const QString& name);
    /// A source, a binary, a project or a folder.
    void openPath(const QString& path);
    [[nodiscard]] Projects& projects() const { return *projects_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void addFileMenu();
    void addOpeningEntries(QMenu& menu);
    void addEditMenu();
    /// Returns its Stop.
    [[nodiscard]] QAction& addBuildMenu();
    void addDebugMenu();
    void askForCondition(const CodeLine& at);
    void addViewMenu();
    void addLayoutEntries(QMenu& menu);
    void fillSourceMenu(SourceEditor& editor, QMenu& menu);
    void addExamplesMenu();
    void addHelpMenu();
    void editOptions();
    void goToNextProblem();
    void showPlace();
    void rememberLayout();

    Workspace& workspace_;
    QSettings& settings_;
    Projects* projects_ = nullptr;
    WelcomePage* welcome_;
    EditorArea* editors_;
    FileCommands* files_;
    BuildBar* buildBar_;
    Desk* desk_;
    CommandPalette* palette_;
    RunBar* runBar_;
    QList<QAction*> breakpointActions_;
    qsizetype nextProblem_ = 0;
    int wheelRest_ = 0; ///< A touchpad sends many small parts of a step.
};

} // namespace warpdesk

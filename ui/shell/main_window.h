#pragma once

#include "ui/workspace/workspace.h"

#include <QMainWindow>

namespace warpdesk {

class BuildBar;
class Docks;
class EditorArea;
class FileCommands;
class Projects;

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
    void addFolderEntries(QMenu& menu);
    void addEditMenu();
    void addBuildMenu();
    void addViewMenu();
    void addExamplesMenu();
    void addHelpMenu();
    void editOptions();
    void goToNextProblem();
    void showPlace();
    void rememberLayout();

    Workspace& workspace_;
    QSettings& settings_;
    Projects* projects_ = nullptr;
    EditorArea* editors_;
    FileCommands* files_;
    BuildBar* buildBar_;
    Docks* docks_;
    qsizetype nextProblem_ = 0;
    int wheelRest_ = 0; ///< A touchpad sends many small parts of a step.
};

} // namespace warpdesk

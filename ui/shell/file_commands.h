#pragma once

#include "ui/workspace/workspace.h"

#include <QObject>

namespace warpdesk {

class Projects;

/// The File menu's commands, with the dialogs that they need.
class FileCommands : public QObject {
    Q_OBJECT
public:
    enum class Output { Ptx, Cubin };

    FileCommands(Workspace& workspace, Projects& projects, QWidget* window);

    void createKernel();
    void openExample(const QString& name);
    void open();
    void openFolder();
    /// A source, a binary, a project, a folder or an entry of Triton's cache.
    void openPath(const QString& path);
    // These are false if the user cancelled or the save failed.
    /// With its project, if it has one.
    bool save(Document* document);
    bool saveAs(Document* document);
    bool saveProjectAs(Document* document);
    bool close(Document* document);
    /// Asks about each document with unsaved changes. Those that the user gives up do not come back at the next start.
    bool mayQuit();

    [[nodiscard]] bool canExport(Output output) const;
    void exportOutput(Output output);

Q_SIGNALS:
    /// By the user, and not by restoring a workspace.
    void folderOpened(const QString& path);
    void failed(const warpdesk::Error& error);

private:
    [[nodiscard]] bool mayReplace(const QString& path);
    [[nodiscard]] bool mayDiscard(Document* document);
    [[nodiscard]] QString folder() const;

    Workspace& workspace_;
    Projects& projects_;
    QWidget* window_;
};

} // namespace warpdesk

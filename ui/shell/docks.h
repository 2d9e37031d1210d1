#pragma once

#include "ui/workspace/workspace.h"

class QDockWidget;
class QMainWindow;

namespace warpdesk {

/// Makes the panels, each in a dock of the window, and knows their default places.
class Docks : public QObject {
    Q_OBJECT
public:
    Docks(Workspace& workspace, QMainWindow& window);

    [[nodiscard]] QList<QDockWidget*> all() const {
        return QList{left_.first(), middle_.first()} + side_ + bottom_ + left_.mid(1) + middle_.mid(1) + QList{files_};
    }
    void resetLayout();
    /// Shows the file tree, and takes its room from the panels if the editor would have too little.
    void showFiles();
    /// For QMainWindow::restoreState: as the user arranged it, also while a binary is in front.
    [[nodiscard]] QByteArray layout() const;
    /// Shows the dock that holds this panel and brings it to the front.
    static void reveal(QWidget& panel);

private:
    [[nodiscard]] QDockWidget* add(const QString& name, const QString& title, QWidget* panel);
    void followFolder();
    void shareWidth();
    void hideTabbedTitles();
    void stepAsideForBinary(bool isBinary);

    const Documents& documents_;
    QMainWindow& window_;
    QDockWidget* files_;
    // Groups of tabs, each with the one in front first.
    QList<QDockWidget*> left_;
    QList<QDockWidget*> middle_;
    QList<QDockWidget*> side_;
    QList<QDockWidget*> bottom_;
    QByteArray layoutBeforeBinary_; ///< Empty unless a binary has the window to itself.
};

} // namespace warpdesk

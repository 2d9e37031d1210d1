#pragma once

#include "ui/workspace/workspace.h"

#include <QToolBar>

class QComboBox;
class QMenu;

namespace warpdesk {

/// The device picker and the commands that launch kernels, for the toolbar and the Run menu.
class RunBar : public QToolBar {
    Q_OBJECT
public:
    /// The window must have its panels already.
    RunBar(Workspace& workspace, QMenu& menu, QWidget& window);

private:
    void addCommands(QMenu& menu, const QWidget& window);
    void showDevices();

    Workspace& workspace_;
    QComboBox* device_;
};

} // namespace warpdesk

#pragma once

#include "ui/widgets/panel.h"

class QComboBox;
class QLineEdit;

namespace warpdesk {

class Debugging;
class VariableTable;

/// The debugger's commands, where it stands, and the variables of that warp. Its actions are those of the Debug menu.
class DebugPanel : public Panel {
    Q_OBJECT

public:
    explicit DebugPanel(Workspace& workspace);

    /// Starts the debugger, or lets it go on.
    [[nodiscard]] QAction& proceedAction() const { return *proceed_; }

private:
    void addMoves();
    QAction* addCommand(const QString& title, const QString& keys, const QString& picture,
                        const std::function<void()>& command);
    void refresh() override;
    void showPlace();

    Debugging& debugging_;
    QAction* proceed_ = nullptr;
    QList<QAction*> needingSession_;
    QLabel* place_;
    QComboBox* frames_;
    VariableTable* table_;
    QLineEdit* watch_;
};

} // namespace warpdesk

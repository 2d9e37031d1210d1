#pragma once

#include "core/launch/protocol/debug_calls.h"
#include "ui/widgets/panel.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTableView;

namespace warpdesk {

class AccessedElements;

/// One shared or global array at the stop, as a grid that marks what the warp reads and writes on its line.
class MemoryPanel : public Panel {
    Q_OBJECT

public:
    explicit MemoryPanel(Workspace& workspace);

private:
    void addElementActions();
    void refresh() override;
    [[nodiscard]] std::optional<DebugElement> currentElement() const;

    QComboBox* arrays_;
    QComboBox* type_;
    QSpinBox* columns_;
    QLineEdit* element_;
    AccessedElements* model_;
    QTableView* grid_;
    QString shownArray_;
};

} // namespace warpdesk

#pragma once

#include "core/launch/protocol/debug_calls.h"

#include <QTableWidget>

namespace warpdesk {

class Debugging;

/// A row for each variable and a column for each lane of the stop's warp. Lanes that are elsewhere are grey, and what
/// has changed since the last stop is marked. A click on a name opens its members.
class VariableTable : public QTableWidget {
    Q_OBJECT

public:
    explicit VariableTable(Debugging& debugging);

    void fill();
    /// Goes back to where the current cell's value was made.
    [[nodiscard]] QAction& followAction() const { return *follow_; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fillRow(int row, const DebugStop& stop);
    void toggleMembers(int row);
    void lookAtLane(int lane);

    Debugging& debugging_;
    QAction* follow_;
    QList<VariableRow> rows_;
};

} // namespace warpdesk

#pragma once

#include "core/launch/protocol/debug_calls.h"
#include "ui/widgets/panel.h"

class QTreeWidget;

namespace warpdesk {

/// What the stop's thread reads and writes on its line, and all writes to one element. A row leads to a write.
class TracePanel : public Panel {
    Q_OBJECT

public:
    explicit TracePanel(Workspace& workspace);

private:
    void refresh() override;
    void fillAccesses();
    void fillWrites();

    QTreeWidget* accesses_;
    QTreeWidget* writes_;
    QList<ElementAccess> ownAccesses_;
};

} // namespace warpdesk

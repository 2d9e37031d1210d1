#pragma once

#include "core/inspect/flow/loops.h"
#include "ui/widgets/panel.h"

class QComboBox;
class QTreeWidget;

namespace warpdesk {

class BlockList;

/// The loops and the control-flow graph of the selected kernel's SASS or PTX, linked to the other panes.
class FlowPanel : public Panel {
    Q_OBJECT
public:
    explicit FlowPanel(Workspace& workspace);

private:
    /// The kernel in one of its two forms. All lists go by the lines of its flow.
    struct Code {
        Snapshot of;
        bool isPtx = false;
        Flow flow;
        QList<std::optional<SourceLine>> sources;
        QList<int> ptxLines;
        QList<qint64> executions; ///< Empty before a run.
        bool isMeasured = false;
        QList<int> spills;
    };

    [[nodiscard]] Code sassCode() const;
    [[nodiscard]] Code ptxCode() const;
    void fillViews();
    void listLoops();
    void listBlocks();
    void refresh() override;
    void publish(const QList<int>& lines, int namingLine);
    void followFocus();

    QComboBox* form_;
    QLabel* origin_;
    QTreeWidget* loopTable_;
    BlockList* graph_;
    Code code_;
    QList<Loop> loops_;
    QList<FlowBlock> blocks_;
};

} // namespace warpdesk

#pragma once

#include "core/inspect/flow/arrows.h"

#include <QListWidget>

namespace warpdesk {

/// A control-flow graph. Its blocks stand one below another as they do in the code, set in by the depth of their loops.
class BlockList : public QListWidget {
public:
    struct Block {
        QString title;
        QString figure; ///< At the right.
        int depth = 0;
        double heat = 0; ///< From 0 to 1.
        QList<int> successors;
    };

    BlockList();
    void setBlocks(const QList<Block>& blocks);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QRect boxOf(int row) const;

    QList<Block> blocks_;
    QList<Arrow> jumps_;
    int lanes_ = 0;
};

} // namespace warpdesk

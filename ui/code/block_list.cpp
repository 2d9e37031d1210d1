#include "ui/code/block_list.h"

#include "ui/theme/arrow_shape.h"
#include "ui/theme/theme.h"

namespace warpdesk {
namespace {

constexpr int jumpLaneWidth = 8;
constexpr int mostJumpLanes = 10;
constexpr int blockGap = 12;
constexpr int depthIndent = 14;

} // namespace

BlockList::BlockList() {
    setAccessibleName("Control-flow graph");
    setFrameShape(QFrame::NoFrame);
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    // The arrows of the current block reach far beyond its row.
    connect(this, &QListWidget::currentRowChanged, this, [this] { viewport()->update(); });
}

void BlockList::setBlocks(const QList<Block>& blocks) {
    const QSignalBlocker quiet(this);
    clear();
    blocks_ = blocks;
    jumps_.clear();
    for (int row = 0; const Block& block : blocks) {
        addItem(block.title + ' ' + block.figure);
        item(row)->setSizeHint({1, fontMetrics().height() + 8 + blockGap});
        for (const int to : block.successors)
            if (to != row + 1)
                jumps_.append({row, to});
        ++row;
    }
    jumps_ = inLanes(jumps_);
    lanes_ = jumps_.isEmpty() ? 0 : std::min(std::ranges::max(jumps_, {}, &Arrow::lane).lane + 1, mostJumpLanes);
}

QRect BlockList::boxOf(int row) const {
    const QRect whole = visualItemRect(item(row));
    const int left = (lanes_ + 2) * jumpLaneWidth + std::min(blocks_[row].depth, 6) * depthIndent;
    return {left, whole.top() + blockGap / 2, viewport()->width() - left - jumpLaneWidth, whole.height() - blockGap};
}

void BlockList::paintEvent(QPaintEvent*) {
    const Theme& colours = theme();
    QPainter painter(viewport());
    const int first = std::max(indexAt({0, 0}).row() - 1, 0);
    int last = first;
    for (; last < count() && boxOf(last).top() < viewport()->height() + blockGap; ++last) {
        const Block& block = blocks_[last];
        const QRect box = boxOf(last);
        painter.setPen(last == currentRow() ? QPen(colours.accent, 2) : QPen(colours.border));
        painter.setBrush(block.heat > 0 ? colours.tint(colours.warning, static_cast<float>(0.06 + 0.34 * block.heat))
                                        : colours.window);
        painter.drawRect(box);
        const QRect room = box.adjusted(6, 0, -6, 0);
        painter.setPen(colours.text);
        painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, block.figure);
        painter.drawText(room, Qt::AlignVCenter,
                         fontMetrics().elidedText(block.title, Qt::ElideRight,
                                                  room.width() - fontMetrics().horizontalAdvance(block.figure + ' ')));
        if (block.successors.contains(last + 1)) {
            const QPoint tip(box.right() - 3 * depthIndent, box.bottom() + blockGap);
            painter.setPen(colours.dimText);
            painter.setBrush(colours.dimText);
            painter.drawLine(tip - QPoint(0, blockGap - 1), tip);
            painter.drawPolygon(QPolygon({tip, tip + QPoint(-3, -3), tip + QPoint(3, -3)}));
        }
    }
    for (const auto& [from, to, lane] : std::as_const(jumps_))
        if (std::max(from, to) >= first && std::min(from, to) <= last)
            paintBracketArrow(painter, boxOf(from).bottomLeft() - QPoint(0, 4), boxOf(to).topLeft() + QPoint(-1, 5),
                              (lanes_ - std::min(lane, mostJumpLanes - 1)) * jumpLaneWidth,
                              from == currentRow() || to == currentRow() ? colours.text
                              : to <= from                               ? colours.accent
                                                                         : colours.dimText);
}

} // namespace warpdesk

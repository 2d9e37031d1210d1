// The margin of a CodeView that shows where branches lead, and what the instruction at the cursor waits for.
#include "ui/editor/code_view.h"
#include "ui/theme/arrow_shape.h"
#include "ui/theme/theme.h"

namespace warpdesk {
namespace {

constexpr int arrowLaneWidth = 4;
constexpr int arrowHeadWidth = 7;
/// Arrows that are nested deeper share the last lane.
constexpr int mostArrowLanes = 5;

} // namespace

void CodeView::setBranches(const QList<Arrow>& branches) {
    branches_ = branches;
    awaited_.clear();
    // The outermost lane is for waits.
    int lanes = syntax_ == Syntax::Sass ? 1 : 0;
    if (!branches.isEmpty())
        lanes += std::min(std::ranges::max(branches, {}, &Arrow::lane).lane + 1, mostArrowLanes);
    setMarginWidth(ArrowMargin, lanes == 0 ? 0 : lanes * arrowLaneWidth + arrowHeadWidth);
    viewport()->update();
}

void CodeView::showAwaited(const QList<int>& lines) {
    awaited_ = lines;
    viewport()->update();
}

void CodeView::paintArrows(QPainter& painter) const {
    const auto [first, last] = visibleLines();
    const int cursor = cursorLine();
    const int right = leftOf(ArrowMargin) + marginWidth(ArrowMargin) - 1;
    const auto paint = [&, first = first, last = last](int from, int to, int laneX, const QColor& colour) {
        const auto endAt = [&](int line) {
            return QPoint(right, topOf(first) + (std::clamp(line, first - 2, last + 2) - first) * textHeight(0) +
                                     textHeight(0) / 2);
        };
        if (std::max(from, to) >= first && std::min(from, to) <= last)
            paintBracketArrow(painter, endAt(from), endAt(to), laneX, colour);
    };
    const Theme& colours = theme();
    for (const bool isAtCursor : {false, true})
        for (const auto& [from, to, lane] : branches_)
            if ((from == cursor || to == cursor) == isAtCursor)
                paint(from, to, right - arrowHeadWidth - std::min(lane, mostArrowLanes - 1) * arrowLaneWidth,
                      isAtCursor  ? colours.text
                      : to < from ? colours.accent
                                  : colours.tint(colours.dimText, 0.5F));
    for (const int line : awaited_)
        paint(cursor, line, leftOf(ArrowMargin) + 1, colours.warning);
}

} // namespace warpdesk

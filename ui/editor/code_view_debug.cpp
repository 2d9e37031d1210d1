// What a CodeView shows of the debugger: breakpoints, the line of the stop, and values beside the lines.
#include "ui/editor/code_view.h"
#include "ui/editor/preferences.h"
#include "ui/theme/icons.h"

#include <QPainter>

namespace warpdesk {

void CodeView::enableDebugMarks() {
    setMarginWidth(SymbolMargin, 14);
    setMarginMarkerMask(SymbolMargin, marginMarkerMask(SymbolMargin) | 1 << BreakpointMarker | 1 << ConditionMarker |
                                          1 << StopArrowMarker);
    for (const Margin margin : {NumberMargin, SymbolMargin})
        setMarginSensitivity(margin, true);
    connect(this, &QsciScintilla::marginClicked, this, [this](int, int line) { Q_EMIT breakpointClicked(line + 1); });
}

void CodeView::styleDebugMarks() {
    send(SCI_RGBAIMAGESETSCALE, qRound(devicePixelRatioF() * 100));
    for (const auto& [name, colour, marker] : {std::tuple("breakpoint", &Theme::error, BreakpointMarker),
                                               {"breakpoint-if", &Theme::error, ConditionMarker},
                                               {"stop-arrow", &Theme::warning, StopArrowMarker}})
        markerDefine(icon(name, colour).pixmap({12, 12}, devicePixelRatioF()).toImage(), marker);
    markerDefine(Background, StopLineMarker);
    setMarkerBackgroundColor(theme().tint(theme().warning, 0.22F), StopLineMarker);
}

void CodeView::showBreakpoints(const QList<std::pair<int, bool>>& linesAndConditions) {
    for (const int handle : std::exchange(breakpointHandles_, {}))
        markerDeleteHandle(handle);
    for (const auto& [line, hasCondition] : linesAndConditions)
        breakpointHandles_.append(
            markerAdd(std::min(line, lines()) - 1, hasCondition ? ConditionMarker : BreakpointMarker));
}

QList<int> CodeView::breakpointLines() const {
    QList<int> found;
    for (const int handle : breakpointHandles_)
        found.append(markerLine(handle) + 1);
    return found;
}

void CodeView::showStop(int line, const QMap<int, QString>& valuesByLine) {
    for (const int handle : std::exchange(stopHandles_, {}))
        markerDeleteHandle(handle);
    if (line > 0)
        stopHandles_ = {markerAdd(line - 1, StopArrowMarker), markerAdd(line - 1, StopLineMarker)};
    if (std::exchange(lineValues_, valuesByLine) != valuesByLine)
        viewport()->update();
}

int CodeView::stopLine() const {
    return stopHandles_.isEmpty() ? 0 : markerLine(stopHandles_.first()) + 1;
}

void CodeView::paintLineValues(QPainter& painter) const {
    QFont font = editorFont();
    font.setItalic(true);
    painter.setFont(font);
    painter.setPen(theme().accent);
    const auto [first, last] = visibleLines();
    for (auto one = lineValues_.lowerBound(first); one != lineValues_.end() && one.key() <= last; ++one) {
        const int left = send(SCI_POINTXFROMPOSITION, 0, send(SCI_GETLINEENDPOSITION, one.key() - 1)) +
                         (2 * painter.fontMetrics().averageCharWidth());
        const QRect room(QPoint(std::max(left, leftOf(FoldMargin) + marginWidth(FoldMargin)), topOf(one.key())),
                         QPoint(viewport()->width() - 2, topOf(one.key()) + textHeight(0) - 1));
        if (send(SCI_GETLINEVISIBLE, one.key() - 1) != 0)
            painter.drawText(room, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(one.value(), Qt::ElideRight, room.width()));
    }
}

} // namespace warpdesk

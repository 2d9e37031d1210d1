// The margins of a CodeView that Scintilla cannot draw: labels on bars, their captions, and the band marks.
#include "core/base/format.h"
#include "ui/editor/code_view.h"
#include "ui/editor/preferences.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"

#include <QPainter>

#include <bit>

namespace warpdesk {

void CodeView::setGauges(GaugeOf gaugeOf) {
    const bool hasGauges = gaugeOf != nullptr;
    const CellOf cellOf = [gaugeOf = std::move(gaugeOf)](int line) -> std::optional<Cell> {
        const auto gauge = gaugeOf(line);
        if (!gauge)
            return std::nullopt;
        const Theme& colours = theme();
        const QString tip = counted(gauge->value, "register") + " live, by nvdisasm";
        if (gauge->isAlarming)
            return Cell{toString(gauge->value), gauge->share, colours.tint(colours.error, 0.45F), colours.text,
                        tip + "; registers are spilled here"};
        return Cell{toString(gauge->value), gauge->share, colours.tint(colours.dimText, 0.16F), colours.dimText, tip};
    };
    setColumn(GaugeMargin, {hasGauges ? cellOf : nullptr, "000", "regs",
                            "The most registers that are live on each line, by nvdisasm. Red marks a spill."});
}

void CodeView::showHeat(const QMap<int, LineHeat>& byLine, const QString& caption, const QString& meaning) {
    heat_ = byLine;
    isHeatStale_ = false;
    QString widest;
    for (const LineHeat& one : byLine)
        widest = one.label.size() > widest.size() ? one.label : widest;
    const CellOf cellOf = [this](int line) -> std::optional<Cell> {
        const auto found = heat_.constFind(line);
        if (found == heat_.cend())
            return std::nullopt;
        const Theme& colours = theme();
        const auto fraction = static_cast<float>(std::clamp(found->fraction, 0.0, 1.0));
        // From amber to red.
        const QColor colour = isHeatStale_ ? colours.dimText : QColor::fromHsvF(0.12F * (1 - fraction), 0.9F, 0.95F);
        return Cell{found->label, 1, colours.tint(colour, 0.12F + (0.5F * fraction)), colours.text,
                    isHeatStale_ ? found->tip + "\nStale: from before an edit." : found->tip};
    };
    setColumn(HeatMargin, {byLine.isEmpty() ? nullptr : cellOf, widest, caption, meaning});
}

void CodeView::ageHeat(int firstLine, int addedLines) {
    if (heat_.isEmpty())
        return;
    QMap<int, LineHeat> moved;
    for (const auto& [line, one] : heat_.asKeyValueRange())
        if (line < firstLine || line + addedLines >= firstLine)
            moved.insert(line < firstLine ? line : line + addedLines, one);
    heat_ = moved;
    if (!std::exchange(isHeatStale_, true))
        viewport()->update();
}

void CodeView::setSchedules(const std::function<QString(int line)>& scheduleOf) {
    const CellOf cellOf = [scheduleOf](int line) { return Cell{scheduleOf(line), 0, {}, theme().dimText}; };
    setColumn(ScheduleMargin,
              {scheduleOf ? cellOf : nullptr, "?01 W0 R0 15", "schedule",
               "After ?, the scoreboards that the instruction waits on. W and R are those that it holds until it has "
               "written its result and read its operands. Last come the cycles that it stalls."});
}

void CodeView::setColumn(Margin margin, const Column& column) {
    if (!captions_.contains(margin)) {
        QLabel* caption = *captions_.insert(margin, new QLabel(this));
        caption->setFont(scaledFont(0.85));
        caption->setForegroundRole(QPalette::PlaceholderText);
        caption->setAlignment(Qt::AlignRight | Qt::AlignBottom);
    }
    captions_[margin]->setText(column.caption);
    captions_[margin]->setToolTip(plainToolTip(column.meaning));
    captions_[margin]->setVisible(column.cellOf != nullptr);
    if (column.cellOf)
        columns_.insert(margin, column);
    else
        columns_.remove(margin);
    fitMargins();
    viewport()->update();
}

void CodeView::fitMargins() {
    const QFontMetrics metrics(editorFont());
    const auto fit = [&](Margin margin, int width) {
        // Setting a margin's width repaints the whole view, even if the width is the same.
        if (width != marginWidth(margin))
            setMarginWidth(margin, width);
    };
    fit(NumberMargin,
        marginLineNumbers(NumberMargin) ? metrics.horizontalAdvance(toString(std::max(lines(), 10)) + '0') : 0);
    for (const auto& [margin, caption] : captions_.asKeyValueRange()) {
        constexpr int padding = 5;
        const QSize size = caption->sizeHint();
        const int content = std::max(metrics.horizontalAdvance(columns_.value(margin).widest), size.width());
        fit(margin, columns_.contains(margin) ? content + padding + 3 : 0);
        caption->setGeometry(leftOf(margin), 2, marginWidth(margin) - padding, size.height());
        if (viewportMargins().top() != size.height() + 2)
            setViewportMargins(0, size.height() + 2, 0, 0);
    }
}

int CodeView::leftOf(Margin margin) const {
    int left = 0;
    for (int before = 0; before < margin; ++before)
        left += marginWidth(before);
    return left;
}

std::optional<CodeView::Cell> CodeView::cellAt(QPoint point) const {
    for (const auto& [margin, column] : columns_.asKeyValueRange())
        if (const int inside = point.x() - leftOf(margin); inside >= 0 && inside < marginWidth(margin))
            return column.cellOf(send(SCI_LINEFROMPOSITION, send(SCI_POSITIONFROMPOINT, point.x(), point.y())) + 1);
    return std::nullopt;
}

std::optional<int> CodeView::bandAt(int line) const {
    const int marker = std::countr_zero(markersAtLine(line - 1));
    return marker < LinkedMarker ? std::optional(marker) : std::nullopt;
}

int CodeView::topOf(int line) const {
    return send(SCI_POINTYFROMPOSITION, 0, send(SCI_POSITIONFROMLINE, line - 1));
}

void CodeView::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    QPainter painter(viewport());
    if (event->rect().left() < leftOf(FoldMargin)) {
        paintColumns(painter);
        if (marginWidth(ArrowMargin) > 0)
            paintArrows(painter);
    }
    if (!editorPreferences().showsStripes)
        paintBandMarks(painter);
    if (!lineValues_.isEmpty())
        paintLineValues(painter);
}

void CodeView::paintColumns(QPainter& painter) const {
    painter.setFont(editorFont());
    const auto [first, last] = visibleLines();
    for (const auto& [margin, column] : columns_.asKeyValueRange()) {
        for (int line = first; line <= last; ++line) {
            const auto cell = send(SCI_GETLINEVISIBLE, line - 1) != 0 ? column.cellOf(line) : std::nullopt;
            if (!cell)
                continue;
            const QRectF box(leftOf(margin), topOf(line) + 1, marginWidth(margin) - 3, textHeight(0) - 2);
            painter.fillRect(QRectF(box.topLeft(), QSizeF(box.width() * cell->share, box.height())), cell->bar);
            painter.setPen(cell->pen);
            painter.drawText(box.adjusted(0, -1, -2, -1), Qt::AlignRight | Qt::AlignVCenter, cell->label);
        }
    }
}

void CodeView::paintBandMarks(QPainter& painter) const {
    const int left = leftOf(FoldMargin) + marginWidth(FoldMargin) + 2;
    const auto [first, last] = visibleLines();
    for (int line = first; line <= last; ++line)
        if (const auto band = send(SCI_GETLINEVISIBLE, line - 1) != 0 ? bandAt(line) : std::nullopt)
            painter.fillRect(left, topOf(line), 2, textHeight(0),
                             theme().bandMarks.at(static_cast<std::size_t>(*band)));
}

} // namespace warpdesk

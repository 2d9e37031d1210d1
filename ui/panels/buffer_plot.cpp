#include "ui/panels/buffer_plot.h"

#include "ui/theme/theme.h"

#include <QLineSeries>

#include <cmath>

namespace warpdesk {

QList<QPointF> outlineOf(const Array& array) {
    constexpr qint64 runs = 512;
    const qint64 count = array.count();
    const qint64 length = (count + runs - 1) / runs;
    QList<QPointF> points;
    for (qint64 first = 0; first < count; first += length) {
        std::optional<QPointF> least;
        QPointF greatest;
        for (qint64 index = first; index < std::min(count, first + length); ++index) {
            const QPointF point(static_cast<double>(index), array.at(index));
            if (!std::isfinite(point.y()))
                continue;
            if (!least || point.y() > greatest.y())
                greatest = point;
            if (!least || point.y() < least->y())
                least = point;
        }
        if (least)
            points += least->x() == greatest.x()  ? QList{greatest}
                      : least->x() < greatest.x() ? QList{*least, greatest}
                                                  : QList{greatest, *least};
    }
    return points;
}

BufferPlot::BufferPlot() : line_(new QLineSeries) {
    setAccessibleName("Plot of the buffer");
    add(line_);
}

void BufferPlot::plot(const QList<QPointF>& outline) {
    constexpr qsizetype fewPoints = 64;
    const auto [least, greatest] = std::ranges::minmax(outline.isEmpty() ? QList{QPointF()} : outline, {}, &QPointF::y);
    line_->replace(outline);
    line_->setPointsVisible(outline.size() <= fewPoints);
    line_->setPen({theme().accent, 1});
    fit(horizontal(), 0, outline.isEmpty() ? 1 : std::max(outline.last().x(), 2.0), 3);
    fit(vertical(), least.y(), greatest.y(), 6);
    applyStyle();
}

} // namespace warpdesk

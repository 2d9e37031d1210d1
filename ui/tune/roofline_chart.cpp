#include "ui/tune/roofline_chart.h"

#include "core/report/run_text.h"
#include "core/report/tuning_reports.h"
#include "ui/theme/plain_text.h"
#include "ui/theme/theme.h"

#include <QPainter>

#include <cmath>

namespace warpdesk {
namespace {

/// The powers of ten of the intensity and the rate.
QPointF logPlaceOf(const Roofline& roofline) {
    const RooflinePoint& point = roofline.points.first();
    return {std::log10(roofline.intensityOf(point)), std::log10(point.operationsPerSecond)};
}

} // namespace

RooflineChart::RooflineChart() {
    setAccessibleName("Roofline");
    setFont(scaledFont(0.85));
    setMinimumSize(180, 120);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void RooflineChart::plot(const std::optional<Roofline>& roofline, const std::optional<Roofline>& pinned) {
    roofline_ = roofline;
    pinned_ =
        roofline && pinned && pinned->points.first().title == roofline->points.first().title ? pinned : std::nullopt;
    QStringList lines;
    for (const RooflinePoint& point : roofline.value_or(Roofline()).points)
        lines.append(rooflineText(*roofline, point));
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plainToolTip(lines.join('\n') + (pinned_ ? "\nThe ring is the pinned launch." : "")));
    update();
}

void RooflineChart::paintEvent(QPaintEvent*) {
    const Theme& colours = theme();
    QPainter painter(this);
    painter.setPen(colours.dimText);
    if (!roofline_) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         "No roofline: no floating-point work or no DRAM traffic was counted.");
        return;
    }
    const RooflinePoint& point = roofline_->points.first();
    const double peak = std::log10(point.peakOperationsPerSecond);
    const QPointF ridge(peak - std::log10(roofline_->peakBytesPerSecond), peak);
    const QPointF own = logPlaceOf(*roofline_);
    const QPointF other = pinned_ ? logPlaceOf(*pinned_) : own;
    const double left = std::floor(std::min({own.x(), other.x(), ridge.x() - 1}) - 0.1);
    const double right = std::ceil(std::max({own.x(), other.x(), ridge.x() + 0.5}) + 0.1);
    const double bottom = std::floor(std::min({own.y(), other.y(), peak - (ridge.x() - left)}));
    const int line = fontMetrics().height();
    const QRectF plot = rect().adjusted(fontMetrics().horizontalAdvance("100 G") + 6, line + 8, -line, -2 * line - 4);
    const auto at = [&](QPointF place) {
        return QPointF(plot.left() + (place.x() - left) / (right - left) * plot.width(),
                       plot.bottom() - (place.y() - bottom) / (peak - bottom) * plot.height());
    };
    const auto rule = [&](QPointF from, QPointF to, const QRectF& room, Qt::Alignment alignment, const QString& label) {
        painter.setPen(colours.tint(colours.border, 0.6F));
        painter.drawLine(at(from), at(to));
        painter.setPen(colours.dimText);
        painter.drawText(room, static_cast<int>(alignment), label);
    };
    const int step = static_cast<int>(std::max(right - left, peak - bottom)) / 7 + 1;
    for (auto power = static_cast<int>(left); power <= right; power += step)
        rule(QPointF(power, bottom), QPointF(power, peak),
             {at(QPointF(power, bottom)) - QPointF(30, -2), QSizeF(60, line)}, Qt::AlignCenter,
             QString::number(std::pow(10.0, power)));
    for (int power = std::max(static_cast<int>(bottom), 0); power <= peak; power += step)
        rule(QPointF(left, power), QPointF(right, power),
             {0, at(QPointF(left, power)).y() - line / 2.0, plot.left() - 4, 1.0 * line}, Qt::AlignRight,
             fill("%1 %2", qRound(std::pow(10.0, power % 3)),
                  QStringList{"", "k", "M", "G", "T", "P"}.value(power / 3)));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignHCenter, "operations per byte of DRAM");
    painter.setPen(colours.text);
    painter.drawText(rect().adjusted(4, 2, -4, 0), Qt::AlignTop | Qt::AlignRight,
                     fill("%1: %2 of %3", point.title, flopRateText(point.operationsPerSecond),
                          flopRateText(point.peakOperationsPerSecond)));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colours.dimText, 2));
    painter.drawPolyline(QPolygonF({at({left, peak - (ridge.x() - left)}), at(ridge), at({right, peak})}));
    if (pinned_)
        painter.drawEllipse(at(other), 5, 5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.accent);
    painter.drawEllipse(at(own), 4, 4);
}

} // namespace warpdesk

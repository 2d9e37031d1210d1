#pragma once

#include <QPainter>

namespace warpdesk {

/// From `from` to the left as far as `laneX`, up or down, and back to the right with its head at `to`.
inline void paintBracketArrow(QPainter& painter, QPoint from, QPoint to, int laneX, const QColor& colour) {
    painter.setPen(colour);
    painter.setBrush(colour);
    painter.drawPolyline(QPolygon({from, {laneX, from.y()}, {laneX, to.y()}, to}));
    painter.drawPolygon(QPolygon({to, to + QPoint(-3, -3), to + QPoint(-3, 3)}));
}

} // namespace warpdesk

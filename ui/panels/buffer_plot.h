#pragma once

#include "core/launch/array.h"
#include "ui/panels/xy_chart.h"

class QLineSeries;

namespace warpdesk {

/// The finite elements by index. A long array is cut into runs that each give their least and their greatest, so no
/// outlier is lost.
[[nodiscard]] QList<QPointF> outlineOf(const Array& array);

/// A buffer's values against their index.
class BufferPlot : public XyChart {
public:
    BufferPlot();

    void plot(const QList<QPointF>& outline);

private:
    QLineSeries* line_;
};

} // namespace warpdesk

#pragma once

#include "core/launch/array.h"

#include <QImage>
#include <QWidget>

namespace warpdesk {

/// An array laid out in rows, with a colour for each value.
struct HeatImage {
    Array array;
    qint64 columns = 1;
    /// A pixel shows the mean of the elements that it covers, or the colour for NaN if one of them is not finite.
    QImage image;
    double low = 0;
    double high = 0;

    [[nodiscard]] static HeatImage of(const Array& array, qint64 columns);
    [[nodiscard]] qint64 rows() const { return (array.count() + columns - 1) / columns; }

    static constexpr QRgb notFinite = 0xFFFF2050;
};

/// Draws a HeatImage with its scale. The pointer tells the element under it.
class HeatMap : public QWidget {
public:
    HeatMap();

    void setImage(const HeatImage& heat);
    [[nodiscard]] const HeatImage& image() const { return heat_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRect imageArea() const;

    HeatImage heat_;
};

} // namespace warpdesk

#pragma once

#include "core/counters/hardware_counters.h"

#include <QWidget>

namespace warpdesk {

/// A launch's busiest kind of arithmetic under the roof that the DRAM's and that unit's peaks make, on log scales.
class RooflineChart : public QWidget {
    Q_OBJECT
public:
    RooflineChart();
    void plot(const std::optional<Roofline>& roofline, const std::optional<Roofline>& pinned);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<Roofline> roofline_;
    std::optional<Roofline> pinned_;
};

} // namespace warpdesk

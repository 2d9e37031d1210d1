#pragma once

#include "core/advice/advice.h"

#include <QJsonArray>

/// Hardware counters, advice and pictures of accesses, as JSON and as text.
namespace warpdesk {

/// "12.3 µs", "81.5 %", "269 GB/s".
[[nodiscard]] QString valueText(const CounterFigure& figure);
/// "Global latency 62 %, Barrier 20 %": the commonest few.
[[nodiscard]] QString stallText(const Stalls& stalls, qsizetype mostReasons);
/// "FP32: 12.1 TFLOP/s, 18 % of the peak, at 45 operations per byte of DRAM".
[[nodiscard]] QString rooflineText(const Roofline& roofline, const RooflinePoint& point);

[[nodiscard]] QJsonArray countersJson(const QList<HardwareCounters>& launches);
[[nodiscard]] QByteArray countersText(const QList<HardwareCounters>& launches);

[[nodiscard]] QJsonArray adviceJson(const QList<Advice>& advice);
[[nodiscard]] QByteArray adviceText(const QList<Advice>& advice);

/// The accesses that waste something. `sass` may be null.
[[nodiscard]] QJsonArray accessesJson(const QList<LineProfile>& profile, const SassFunction* sass);
[[nodiscard]] QByteArray accessesText(const QList<LineProfile>& profile, const SassFunction* sass);

} // namespace warpdesk

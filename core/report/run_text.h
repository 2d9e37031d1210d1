#pragma once

#include "core/run/run.h"

/// A run in words, the same in the window and on the command line.
namespace warpdesk {

/// "12.3 µs", "4.56 ms" or "1.20 s": three digits, for times that `duration` would round to nothing.
[[nodiscard]] QString preciseDuration(double seconds);
/// "1.25×".
[[nodiscard]] QString factorText(double factor);

/// "45.1 TFLOP/s".
[[nodiscard]] QString flopRateText(double flopsPerSecond);

/// The answer in a few words: "No faults found", "2 errors", "Wrong result" or "Ran in 12.3 µs".
[[nodiscard]] QString verdictLine(const Run& run);
/// The kernel, the device and the shape. The run must have a geometry.
[[nodiscard]] QString launchLine(const Run& run);
/// Each row has a label, a figure and perhaps its basis.
[[nodiscard]] QList<QStringList> timingRows(const Timing& timing);
/// Name, type, min, max, mean and NaN count.
[[nodiscard]] QStringList bufferCells(const RunBuffer& buffer);
[[nodiscard]] QString toString(const Verification& verification);

} // namespace warpdesk

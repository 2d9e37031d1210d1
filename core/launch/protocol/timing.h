#pragma once

#include "core/launch/spec/launch_spec.h"

#include <QList>

#include <optional>

namespace warpdesk {

/// Repeated measurements of one thing, in seconds.
struct Measurement {
    double median = 0;
    double min = 0;
    double max = 0;
    double noise = 0; ///< The interquartile range as a fraction of the median.
    int samples = 0;
    bool isSettled = false; ///< False when the time for measuring ran out first.
    WD_FIELDS(median, min, max, noise, samples, isSettled)
};

/// How hard a worker tries to time a kernel. The seconds are for each state of the cache.
struct TimingPlan {
    CacheState headline = CacheState::Cold;
    bool measuresBoth = true;
    double minSeconds = 0.1;
    double maxSeconds = 1;
    std::optional<double> hopelessSeconds; ///< A few samples are enough if even the shortest takes longer.
    WD_FIELDS(headline, measuresBoth, minSeconds, maxSeconds, hopelessSeconds)
};

/// Kernel times are from the device's own events.
struct Timing {
    Measurement kernel; ///< In the cache state that the launch asked for.
    std::optional<Measurement> cold;
    std::optional<Measurement> warm;
    double uploadSeconds = 0;
    double downloadSeconds = 0;
    qint64 bytesMoved = 0;
    std::optional<double> peakBytesPerSecond;
    std::optional<qint64> flops; ///< The work, if the launch gives it.
    WD_FIELDS(kernel, cold, warm, uploadSeconds, downloadSeconds, bytesMoved, peakBytesPerSecond, flops)

    [[nodiscard]] double bytesPerSecond() const { return static_cast<double>(bytesMoved) / kernel.median; }
    [[nodiscard]] std::optional<double> flopsPerSecond() const {
        return flops ? std::optional(static_cast<double>(*flops) / kernel.median) : std::nullopt;
    }
    [[nodiscard]] double secondsWithTransfers() const { return uploadSeconds + kernel.median + downloadSeconds; }
};

} // namespace warpdesk

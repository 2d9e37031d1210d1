#include "core/launch/protocol/timing_sampler.h"

#include <algorithm>
#include <cmath>

namespace warpdesk {
namespace {

double quantileOf(const QList<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<qsizetype>(position);
    return std::lerp(sorted[below], sorted.value(below + 1, sorted.last()), position - static_cast<double>(below));
}

Measurement measurementOfSorted(const QList<double>& sorted) {
    constexpr qsizetype fewestToSettle = 10;
    constexpr double wantedPrecision = 0.005;
    // McGill's notch: the 95 % interval of a median is this many interquartile ranges over the root of the count.
    constexpr double notch = 1.58;
    // A device's timer may not tell a short kernel from nothing, and rates divide by this.
    constexpr double shortest = 1e-9;
    const double median = std::max(quantileOf(sorted, 0.5), shortest);
    const double noise = (quantileOf(sorted, 0.75) - quantileOf(sorted, 0.25)) / median;
    const bool isSettled =
        sorted.size() >= fewestToSettle && notch * noise / std::sqrt(sorted.size()) <= wantedPrecision;
    return {median, sorted.first(), sorted.last(), noise, static_cast<int>(sorted.size()), isSettled};
}

} // namespace

Measurement measurementOf(QList<double> samples) {
    std::ranges::sort(samples);
    return measurementOfSorted(samples);
}

Result<Measurement> measure(const TimingPlan& plan, const std::function<Result<double>()>& sample,
                            const std::function<double()>& elapsed) {
    constexpr qsizetype fewestSamples = 3;
    constexpr qsizetype samplesOfHopeless = 5;
    QList<double> sorted;
    while (true) {
        const double seconds = WD_TRY(sample());
        sorted.insert(std::ranges::upper_bound(std::as_const(sorted), seconds), seconds);
        const Measurement measurement = measurementOfSorted(sorted);
        const double spent = elapsed();
        if ((measurement.isSettled && spent >= plan.minSeconds) ||
            (sorted.size() >= fewestSamples && spent >= plan.maxSeconds) ||
            (sorted.size() >= samplesOfHopeless && plan.hopelessSeconds && measurement.min > *plan.hopelessSeconds))
            return measurement;
    }
}

} // namespace warpdesk

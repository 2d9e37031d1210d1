#include "core/sweep/search.h"

#include <QRandomGenerator>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpdesk {
namespace {

/// For each axis, the index of the trial's value.
using VariantPoint = std::vector<qsizetype>;

VariantPoint pointOf(const Trial& trial, const QList<SweepAxis>& axes) {
    VariantPoint point;
    for (qsizetype axis = 0; axis < axes.size(); ++axis)
        point.push_back(axes[axis].values.indexOf(trial.values[axis]));
    return point;
}

} // namespace

VariantSearch::VariantSearch(const QList<SweepAxis>& axes, QList<Trial> variants, std::optional<int> budget)
    : axes_(axes), untried_(std::move(variants)),
      planned_(budget ? std::min<qsizetype>(*budget, untried_.size()) : untried_.size()) {
    if (planned_ < untried_.size())
        std::shuffle(untried_.begin(), untried_.end(), QRandomGenerator(1));
}

void VariantSearch::sortByPromise(const QList<Trial>& tried) {
    // Ranks rather than times, so that one very slow variant does not condemn all its neighbours.
    QList<Trial> ranked = tried;
    std::ranges::stable_sort(ranked, {}, [](const Trial& trial) { return costOf(trial).value_or(HUGE_VAL); });
    if (!costOf(ranked.first()))
        return;
    std::vector<VariantPoint> known;
    for (const Trial& trial : std::as_const(ranked))
        known.push_back(pointOf(trial, axes_));
    std::vector<std::pair<double, qsizetype>> guesses;
    for (const Trial& trial : std::as_const(untried_)) {
        const VariantPoint point = pointOf(trial, axes_);
        double rankSum = 0;
        double weights = 0;
        for (std::size_t rank = 0; rank < known.size(); ++rank) {
            const int differences = std::inner_product(point.begin(), point.end(), known[rank].begin(), 0, std::plus(),
                                                       std::not_equal_to());
            const double weight = std::ldexp(1.0, -2 * differences);
            rankSum += weight * std::log1p(rank);
            weights += weight;
        }
        guesses.emplace_back(rankSum / weights, guesses.size());
    }
    std::ranges::sort(guesses);
    const QList<Trial> unsorted = std::exchange(untried_, {});
    for (const auto& [guess, index] : guesses)
        untried_.append(unsorted[index]);
}

QList<Trial> VariantSearch::nextBatch(const QList<Trial>& tried) {
    constexpr qsizetype rounds = 8;
    const qsizetype left = planned_ - tried.size();
    qsizetype count = left;
    if (left > 0 && left < untried_.size()) {
        count = std::clamp<qsizetype>(tried.isEmpty() ? planned_ / 3 : planned_ / rounds, 1, left);
        if (!tried.isEmpty())
            sortByPromise(tried);
    }
    const QList<Trial> batch = untried_.first(count);
    untried_.remove(0, count);
    return batch;
}

} // namespace warpdesk

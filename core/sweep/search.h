#pragma once

#include "core/sweep/sweep.h"

namespace warpdesk {

/// Chooses which variants to try, where the budget does not reach for all. The first third are drawn at random, with a
/// fixed seed. After that come those whose nearest tried neighbours were fastest.
class VariantSearch {
public:
    /// With no budget, or one that is large enough, the first batch has all variants in their order.
    VariantSearch(const QList<SweepAxis>& axes, QList<Trial> variants, std::optional<int> budget);

    /// How many will be given out in all.
    [[nodiscard]] qsizetype planned() const { return planned_; }
    /// `tried` has all that were given out before, with their results. Empty once the budget is spent.
    [[nodiscard]] QList<Trial> nextBatch(const QList<Trial>& tried);

private:
    void sortByPromise(const QList<Trial>& tried);

    QList<SweepAxis> axes_;
    QList<Trial> untried_;
    qsizetype planned_;
};

} // namespace warpdesk

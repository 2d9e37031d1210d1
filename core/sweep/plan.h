#pragma once

#include "core/sweep/sweep.h"

namespace warpdesk {

/// One build, and the trials that differ only in how they launch it.
struct SweepBuild {
    BuildOptions options;
    QList<std::pair<qsizetype, LaunchSpec>> launches; ///< By the trial's index.
    bool reusesPtx = false; ///< An earlier build has the same front-end input, and differs in tuning alone.
};

/// The combinations of the axes' values that meet the conditions; the last axis varies fastest.
[[nodiscard]] Result<QList<Trial>> waitingTrials(const SweepRequest& request);

/// Of the trials from `first` on: each distinct build once, those with the same PTX side by side.
[[nodiscard]] QList<SweepBuild> planBuilds(const SweepRequest& request, const QList<Trial>& trials, qsizetype first);

/// Refuses an axis that means nothing in the language.
[[nodiscard]] Result<> checkAxesAgainst(Language language, const QList<SweepAxis>& axes);

/// A warning for each varied macro that neither the source nor a header of the user's names.
[[nodiscard]] Diagnostics unnamedMacros(const Build& build, const QList<SweepAxis>& axes);

} // namespace warpdesk

#pragma once

#include "core/inspect/sass/advisories.h"
#include "core/run/run.h"

namespace warpdesk {

/// One thing that is worth trying, to make a kernel faster.
struct Advice {
    QString code;
    SourceLine source; ///< Line 0 where it is unknown.
    QString action;
    QString evidence;
    bool isMeasured = false; ///< On a GPU. Otherwise the evidence is estimated.
    double weight = 0;       ///< The share of the kernel's work that seems wasted, by which advice is ranked.
};

/// What is known of one kernel. All of it is of the same source text.
struct KernelEvidence {
    const Build& build;
    const Kernel& kernel;
    const SassFunction* sass = nullptr;
    SassFindings findings;      ///< It may have the advisories of other kernels too.
    const Run* run = nullptr;   ///< Of this kernel.
    QList<LineProfile> profile; ///< The emulator's. A run's hardware counters go before it.
};

constexpr qsizetype maxAdvice = 3;

/// The weightiest first. What wastes less than a tenth of the work is left out.
[[nodiscard]] QList<Advice> adviceFor(const KernelEvidence& evidence);

/// The same for a run that was launched. `sass`, its code, may be null.
[[nodiscard]] QList<Advice> adviceAfter(const Run& run, const SassFunction* sass);

} // namespace warpdesk

#pragma once

#include "core/launch/protocol/profile_figures.h"
#include "core/run/run.h"

namespace warpdesk {

/// The lines whose bank conflicts or excess sectors matter, the worst first. A line matters if it costs at least twice
/// what it could, and if what it wastes is a large part of the kernel's traffic of that kind.
[[nodiscard]] QList<LineProfile> wastefulLines(const QList<LineProfile>& profile, ProfileMetric waste);

/// "32 sectors per request, where 4 would do".
[[nodiscard]] QString sectorFigures(const Counters& counters);
/// "992 bank conflicts in 32 requests".
[[nodiscard]] QString conflictFigures(const Counters& counters);

/// A note on each of those lines in the emulator's profile.
[[nodiscard]] Diagnostics accessAdvice(const QList<LineProfile>& profile);

} // namespace warpdesk

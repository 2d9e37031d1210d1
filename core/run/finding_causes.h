#pragma once

#include "core/launch/protocol/finding.h"
#include "core/ptx/source_map.h"

namespace warpdesk {

/// A finding with its two lines of the user's source.
struct PlacedFinding {
    Finding finding;
    SourceLine own;
    SourceLine other;
};

/// A number from 1 for each finding. Findings share a number if one change is likely to mend them all.
[[nodiscard]] QList<int> causesOf(const QList<PlacedFinding>& findings);

/// The first finding of a cause names it, and a missing barrier is better named by its race than by the read that it
/// spoilt.
void putRacesBeforeTheirReads(QList<PlacedFinding>& findings);

} // namespace warpdesk

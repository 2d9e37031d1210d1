#pragma once

#include "core/run/finding_words.h"

/// The findings about what works beside the threads: copies, tensor cores, and the other blocks of a cluster.
namespace warpdesk {

/// For a race in which a unit makes either access.
[[nodiscard]] FindingWords unitRaceWords(const Finding& finding, const QString& otherLine);
[[nodiscard]] FindingWords missingFenceWords(const Finding& finding, const QString& otherLine);
[[nodiscard]] FindingWords registerInFlightWords(const Finding& finding, const QString& otherLine);
[[nodiscard]] FindingWords lifetimeWords(const Finding& finding);

} // namespace warpdesk

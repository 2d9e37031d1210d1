#pragma once

#include "core/run/finding_words.h"

namespace warpdesk {

/// Where mbarriers or units take part, each group of warps gets a note.
[[nodiscard]] FindingWords deadlockWords(const Finding& finding, const LineNamer& lineOf);
/// For too many arrivals or bytes.
[[nodiscard]] FindingWords mbarrierCountWords(const Finding& finding);

} // namespace warpdesk

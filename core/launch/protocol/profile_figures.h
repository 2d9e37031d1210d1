#pragma once

#include "core/launch/protocol/profile.h"

#include <optional>

namespace warpdesk {

enum class ProfileMetric { Instructions, IdleLanes, ExcessSectors, BankConflicts };

/// What a line costs by that metric. Costs add up over lines.
[[nodiscard]] qint64 costOf(const Counters& counters, ProfileMetric metric);

// Nothing where a line executed nothing, or made no such request.
[[nodiscard]] std::optional<double> lanesPerInstruction(const Counters& counters);
[[nodiscard]] std::optional<double> sectorsPerRequest(const Counters& counters);
[[nodiscard]] std::optional<double> idealSectorsPerRequest(const Counters& counters);

} // namespace warpdesk

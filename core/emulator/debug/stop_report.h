#pragma once

#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

/// All that a front end shows of one place.
[[nodiscard]] Result<DebugStop> reportStop(const DebuggedRun& run, const Arrival& arrival, const DebugView& view);

} // namespace warpdesk::emulator

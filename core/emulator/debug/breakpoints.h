#pragma once

#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

/// The instructions of a line, in order. An Error names the next line that has any.
[[nodiscard]] Result<std::vector<int>> instructionsToBreakAt(const DebuggedKernel& kernel, const CodeLine& line);

/// To the nearest breakpoint, or write of a watched element; nothing if there is none that way.
[[nodiscard]] Result<std::optional<Arrival>> runToBreak(const DebuggedRun& run, const DebugPlace& from,
                                                        const DebugMove& move);

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

/// By an instruction, a line, a call or a barrier. The other warps run meanwhile, in the order of a plain run.
[[nodiscard]] Result<Arrival> step(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move);
/// As Motion::ToVisit.
[[nodiscard]] Result<Arrival> goToVisit(const DebuggedRun& run, const DebugPlace& thread, const CodeLine& line,
                                        qint64 visit);

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/debug/debugged_run.h"

/// Where a value or a finding came from.
namespace warpdesk::emulator {

[[nodiscard]] Result<Arrival> goToLastWrite(const DebuggedRun& run, const DebugPlace& from,
                                            const DebugElement& element);
/// Follows the value back through moves, calls and shuffles, to the instruction that computed or loaded it.
[[nodiscard]] Result<Arrival> goToSource(const DebuggedRun& run, const DebugPlace& from, const QString& expression,
                                         std::optional<int> frame);
/// As Motion::ToFinding.
[[nodiscard]] Result<Arrival> goToFinding(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move);

} // namespace warpdesk::emulator

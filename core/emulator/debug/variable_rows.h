#pragma once

#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

/// The watches, then the frame's variables or else its registers, each for all lanes of the thread's warp.
[[nodiscard]] QList<VariableRow> variableRowsOf(const DebuggedRun& run, const ThreadState& thread, const Warp* stepping,
                                                const StackFrame& frame, const DebugView& view);

} // namespace warpdesk::emulator

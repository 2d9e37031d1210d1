#pragma once

#include "core/inspect/sass/sass_flow.h"

namespace warpdesk {

/// The instructions that may still hold the scoreboard when the one at `line` is reached: on each way there, those
/// since the last wait for it. All are indexes into the function's lines, and the result is sorted.
[[nodiscard]] QList<int> holdersOf(int scoreboard, int line, const SassFunction& function,
                                   const QList<FlowBlock>& blocks);

/// The same for all the scoreboards that the instruction waits on.
[[nodiscard]] QList<int> awaitedBy(int line, const SassFunction& function);

/// For a margin: "?01 W2 R3  4" waits on scoreboards 0 and 1, holds 2 and 3, and stalls 4 cycles.
[[nodiscard]] QString scheduleCode(const Schedule& schedule);

/// "Waits for 2 × LDG.E (scoreboard 2). Stalls 4 cycles." Empty for a label, and before sm_70.
[[nodiscard]] QString describeSchedule(int line, const SassFunction& function);

} // namespace warpdesk

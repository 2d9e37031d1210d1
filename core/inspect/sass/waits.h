#pragma once

#include "core/inspect/sass/flow_graph.h"

namespace warpdesk {

/// The instructions that may still hold the scoreboard when the one at `line` is reached: on each way there, those
/// since the last wait for it. All are indexes into the function's lines, and the result is sorted.
[[nodiscard]] QList<int> holdersOf(int scoreboard, int line, const SassFunction& function,
                                   const QList<FlowBlock>& blocks);

/// The same for all the scoreboards that the instruction waits on.
[[nodiscard]] QList<int> awaitedBy(int line, const SassFunction& function);

/// "Waits for 2 × LDG.E (scoreboard 2). Stalls 4 cycles." Empty for a label, and before sm_70.
[[nodiscard]] QString describeSchedule(int line, const SassFunction& function);

} // namespace warpdesk

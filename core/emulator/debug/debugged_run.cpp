#include "core/emulator/debug/debugged_run.h"

namespace warpdesk::emulator {

Result<std::optional<DebugPlace>> DebuggedRun::findStepOf(const DebugPlace& place, Direction direction,
                                                          const std::function<bool(Warp&)>& test) const {
    std::optional<DebugPlace> found;
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (isStepOf(warp, place.thread) && test(warp))
            found = placeOf(warp, place.thread % warpLanes);
    };
    WD_TRY(search(direction == Direction::Forward ? Stretch{.from = place.moment, .block = place.block}
                                                  : Stretch{{}, place.moment, place.block},
                  direction, {.onStep = onStep}, found));
    return found;
}

std::optional<ThreadState> DebuggedRun::threadAt(const DebugPlace& place, const Warp* steppingWarp) const {
    Block* const block = timeline.blockNumbered(place.block);
    return block != nullptr
               ? ThreadState::of(block->warps()[place.thread / warpLanes], place.thread % warpLanes, steppingWarp)
               : std::nullopt;
}

} // namespace warpdesk::emulator

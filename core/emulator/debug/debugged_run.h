#pragma once

#include "core/emulator/debug/named_arrays.h"
#include "core/emulator/debug/timeline.h"

namespace warpdesk::emulator {

enum class Direction : bool { Forward, Backward };

/// What every question about a run starts from.
struct DebuggedRun {
    /// Plays until `found` has a value: forwards to the first event that sets it, or backwards to the last.
    template <typename Found>
    [[nodiscard]] Result<> search(const Stretch& stretch, Direction direction, Probe probe,
                                  const std::optional<Found>& found) const {
        if (direction == Direction::Backward)
            return timeline.playBackward(stretch, probe, [&] { return found.has_value(); });
        probe.afterStep = [&, own = probe.afterStep] {
            if (own)
                own();
            if (found)
                timeline.stop();
        };
        return timeline.play(stretch, probe);
    }
    /// The nearest step of the place's thread that passes, before its moment or from that on.
    [[nodiscard]] Result<std::optional<DebugPlace>> findStepOf(const DebugPlace& place, Direction direction,
                                                               const std::function<bool(Warp&)>& test) const;
    /// Whether the warp's current step is that thread's.
    [[nodiscard]] static bool isStepOf(Warp& warp, int thread) {
        return warp.index() == thread / warpLanes && hasLane(warp.strand().lanes, thread % warpLanes);
    }
    /// For a lane of the warp's current strand, during a play.
    [[nodiscard]] static ThreadState stepping(Warp& warp, int lane) {
        return {&warp, &warp.strand(), warp.instructionNumber(), lane};
    }
    [[nodiscard]] DebugPlace placeOf(Warp& warp, int lane) const {
        return {timeline.now(), warp.block().number(), warp.threadOf(lane)};
    }
    /// During a visit.
    [[nodiscard]] std::optional<ThreadState> threadAt(const DebugPlace& place, const Warp* steppingWarp) const;

    const DebuggedKernel& kernel;
    const NamedArrays& arrays;
    Timeline& timeline;
};

/// Where a move leads, with a word on why.
struct Arrival {
    DebugPlace place;
    QString remark;
};

} // namespace warpdesk::emulator

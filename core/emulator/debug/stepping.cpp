#include "core/emulator/debug/stepping.h"

namespace warpdesk::emulator {
namespace {

/// Of real calls, and then of inlined ones.
using CallDepth = std::pair<std::size_t, int>;

CallDepth callDepthOf(const DebuggedKernel& kernel, const ThreadState& thread) {
    for (std::size_t depth = thread.strand->callers.size() + 1; depth-- > 0;)
        if (const int inlined = kernel.places.depthOf(thread.instructionIn(depth)); inlined >= 0)
            return {depth, inlined};
    return {};
}

bool endsStep(const DebuggedKernel& kernel, Warp& warp, const DebugMove& move, CallDepth start) {
    const int instruction = warp.instructionNumber();
    const bool startsLine = kernel.places.startsLine(instruction);
    const CallDepth depth{warp.strand().callers.size(),
                          startsLine || move.motion == Motion::Out ? kernel.places.depthOf(instruction) : 0};
    switch (move.motion) {
    case Motion::Instruction: return warp.instruction().isCounted;
    case Motion::Into: return startsLine;
    case Motion::Over: return startsLine && depth <= start;
    case Motion::Out:
        return (move.isBackward ? startsLine : warp.instruction().isCounted) && depth.second >= 0 && depth < start;
    default: return warp.instruction().isBlockBarrier;
    }
}

/// Where the block last passed a barrier, or else started.
Result<RunMoment> startOfPhase(const DebuggedRun& run, const DebugPlace& place) {
    std::optional<RunMoment> barrier;
    RunMoment earliest = place.moment;
    WD_TRY(run.search({{}, place.moment, place.block}, Direction::Backward,
                      {.onStep = [&](Warp&, LaneMask) { earliest = std::min(earliest, run.timeline.now()); },
                       .onBarrier = [&] { barrier = run.timeline.now().next(); }},
                      barrier));
    return barrier.value_or(earliest);
}

/// Between two barriers, warps run one after the other. This finds the last to come to the place's instruction as
/// many times as its own warp has.
Result<DebugPlace> lastWarpAt(const DebuggedRun& run, DebugPlace place, int instruction) {
    const RunMoment start = WD_TRY(startOfPhase(run, place));
    qint64 wanted = 0;
    WD_TRY(run.timeline.play(
        {start, place.moment.next(), place.block}, {.onStep = [&](Warp& warp, LaneMask) {
            wanted += warp.instructionNumber() == instruction && warp.index() == place.thread / warpLanes ? 1 : 0;
        }}));
    std::vector<qint64> counts((run.timeline.grid().execution().block.volume() + warpLanes - 1) / warpLanes);
    const int lane = place.thread % warpLanes;
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (warp.instructionNumber() != instruction || ++counts[warp.index()] != wanted)
            return;
        place = run.placeOf(warp, hasLane(warp.strand().lanes, lane) ? lane : firstLane(warp.strand().lanes));
        if (std::ranges::min(counts) >= wanted)
            run.timeline.stop();
    };
    WD_TRY(run.timeline.play({.from = start, .block = place.block},
                             {.onStep = onStep, .onBarrier = [&] { run.timeline.stop(); }}));
    return place;
}

} // namespace

Result<Arrival> step(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move) {
    CallDepth depth;
    bool awaitsTurn = false;
    WD_TRY(run.timeline.visit(from.moment, [&](Warp* stepping) {
        if (const auto thread = run.threadAt(from, stepping)) {
            depth = callDepthOf(run.kernel, *thread);
            awaitsTurn = thread->strand->state < Strand::State::Meeting &&
                         (stepping == nullptr || thread->strand != &stepping->strand());
        }
    }));
    DebugPlace start = from;
    start.moment = move.isBackward ? from.moment : from.moment.next();
    int instruction = 0;
    const auto test = [&](Warp& warp) {
        // Such a thread is shown at its next instruction already.
        if ((!move.isBackward && std::exchange(awaitsTurn, false)) || !endsStep(run.kernel, warp, move, depth))
            return false;
        instruction = warp.instructionNumber();
        return true;
    };
    const auto found = WD_TRY(run.findStepOf(start, move.isBackward ? Direction::Backward : Direction::Forward, test));
    if (found)
        return Arrival{move.isOfBlock ? WD_TRY(lastWarpAt(run, *found, instruction)) : *found};
    const char* sought = move.motion == Motion::ToBarrier     ? "barrier"
                         : move.motion == Motion::Instruction ? "instruction"
                                                              : "line";
    return Arrival{from, move.motion == Motion::Out
                             ? "This thread is in no call."
                             : fill("This thread has no %1 %2.", move.isBackward ? "earlier" : "further", sought)};
}

Result<Arrival> goToVisit(const DebuggedRun& run, const DebugPlace& thread, const CodeLine& line, qint64 visit) {
    const std::vector<int> starts = run.kernel.places.startsOf(line);
    std::optional<DebugPlace> first;
    std::optional<DebugPlace> last;
    qint64 count = 0;
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (!DebuggedRun::isStepOf(warp, thread.thread))
            return;
        if (!first && run.kernel.places.startsLine(warp.instructionNumber()))
            first = run.placeOf(warp, thread.thread % warpLanes);
        if (std::ranges::binary_search(starts, warp.instructionNumber())) {
            last = run.placeOf(warp, thread.thread % warpLanes);
            ++count;
        }
        if (starts.empty() ? first.has_value() : count == visit)
            run.timeline.stop();
    };
    WD_TRY(run.timeline.play({.block = thread.block}, {.onStep = onStep}));
    if (last)
        return Arrival{*last, count < visit ? fill("This thread comes to this line only %1.",
                                                   count == 1 ? "once" : counted(count, "time"))
                                            : QString()};
    if (first)
        return Arrival{*first, line.line > 0 ? fill("This thread never comes to line %1.", line.line) : QString()};
    return Arrival{{run.timeline.end().value_or(RunMoment()), thread.block, thread.thread},
                   "This thread runs no line of the source."};
}

} // namespace warpdesk::emulator

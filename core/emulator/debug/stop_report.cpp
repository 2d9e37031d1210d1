#include "core/emulator/debug/stop_report.h"

#include "core/emulator/debug/access_recorder.h"
#include "core/emulator/debug/variable_rows.h"

namespace warpdesk::emulator {
namespace {

constexpr qsizetype mostLineAccesses = 8192;
constexpr qint64 mostSentElements = 1 << 16;

/// What the thread's warp reads and writes from the start of its line up to the next that it begins.
Result<QList<ElementAccess>> accessesOnLine(const DebuggedRun& run, const DebugPlace& place, bool isAtItsStart) {
    const auto startsLine = [&](Warp& warp) { return run.kernel.places.startsLine(warp.instructionNumber()); };
    const auto start = isAtItsStart ? place : WD_TRY(run.findStepOf(place, Direction::Backward, startsLine));
    QList<ElementAccess> accesses;
    if (!start)
        return accesses;
    AccessRecorder recorder(run, [&](ElementAccess access) {
        if (accesses.size() < mostLineAccesses)
            accesses.append(std::move(access));
    });
    // A line may hold a loop that never ends.
    qint64 stepsLeft = 1 << 20;
    int starts = 0;
    const auto onStep = [&](Warp& warp, LaneMask) {
        recorder.isOn = DebuggedRun::isStepOf(warp, place.thread);
        if (--stepsLeft == 0 || accesses.size() == mostLineAccesses ||
            (recorder.isOn && startsLine(warp) && ++starts == 2))
            run.timeline.stop();
    };
    WD_TRY(run.timeline.play({.from = start->moment, .block = place.block}, recorder.addTo({.onStep = onStep})));
    return accesses;
}

QString waitWordsOf(Warp& warp, const Strand& strand) {
    if (strand.state == Strand::State::Meeting)
        return "for other lanes";
    if (strand.state != Strand::State::AtBarrier) {
        const auto wait = warp.block().cluster().mbarriers().waitOf(warp);
        return wait ? fill("for phase %1 of an mbarrier", wait->progress.phase) : QString();
    }
    if (!warp.heldFor())
        return fill("at barrier %1", warp.block().barriers().waitOf(warp.index()).barrier);
    switch (warp.heldFor()->kind) {
    case ThreadWait::Kind::Cluster: return "at the cluster's barrier";
    case ThreadWait::Kind::Warpgroup: return "for its warpgroup";
    case ThreadWait::Kind::Registers: return "for registers";
    default: return "for tensor memory";
    }
}

QList<LaneGroup> groupsOf(const DebuggedKernel& kernel, Block& block, const Warp* stepping) {
    QList<LaneGroup> groups;
    for (Warp& warp : block.warps()) {
        const qsizetype first = groups.size();
        for (const Strand& strand : warp.strands().all())
            if (const auto thread =
                    strand.lanes != 0 ? ThreadState::of(warp, firstLane(strand.lanes), stepping) : std::nullopt)
                groups.append({warp.index(), strand.lanes, kernel.ownFrameOf(*thread).at, waitWordsOf(warp, strand)});
        std::sort(groups.begin() + first, groups.end(),
                  [](const LaneGroup& a, const LaneGroup& b) { return firstLane(a.lanes) < firstLane(b.lanes); });
    }
    return groups;
}

void describeThread(const DebuggedRun& run, const ThreadState& thread, const Warp* stepping, const DebugView& view,
                    DebugStop& stop) {
    const QList<StackFrame> stack = run.kernel.stackOf(thread);
    for (const StackFrame& frame : stack)
        stop.frames.append({frame.code->function, frame.at, frame.code->isOwn});
    const auto own = std::ranges::find(stop.frames, true, &DebugFrame::isOwn) - stop.frames.begin();
    stop.frame = std::clamp(view.frame.value_or(static_cast<int>(own)), 0, static_cast<int>(stack.size()) - 1);
    stop.ptxLine = run.kernel.program.code[thread.instruction].line;
    stop.activeLanes = thread.strand->lanes;
    stop.variables = variableRowsOf(run, thread, stepping, stack[stop.frame], view);
}

/// The array and its part that the view asks for, or else that the thread accesses last.
void chooseArray(const DebuggedRun& run, const DebugView& view, DebugStop& stop) {
    DebugElement chosen{run.arrays.holderOf({view.array}) ? view.array : QString()};
    for (const ElementAccess& access : std::as_const(stop.accesses))
        if (access.place.thread == stop.place.thread && (view.array.isEmpty() || access.element.array == view.array))
            chosen = access.element;
    const auto isShared = [](const DebugArray& array) { return array.isShared; };
    if (chosen.array.isEmpty() && !stop.arrays.isEmpty())
        chosen.array = std::find_if(stop.arrays.begin(), stop.arrays.end() - 1, isShared)->name;
    stop.array = chosen.array;
    stop.firstElement = view.element.value_or(chosen.index);
}

void readArray(const DebuggedRun& run, DebugStop& stop) {
    const auto entry = run.arrays.holderOf({stop.array});
    const std::byte* const host = entry ? (*entry)->hostIn(run.timeline.blockNumbered(stop.place.block)) : nullptr;
    if (host == nullptr)
        return;
    const DebugArray& array = (*entry)->array;
    const qint64 count = std::min((*entry)->count, mostSentElements);
    const qint64 row = array.shape.size() > 1 && array.shape.last() <= count / 4 ? array.shape.last() : 256;
    // The part starts with a row, and ends with the array where it would pass that.
    const qint64 wanted = std::clamp<qint64>(stop.firstElement - (count / 2), 0, (*entry)->count - count);
    stop.firstElement = wanted / row * row;
    stop.elements = {reinterpret_cast<const char*>(host) + (stop.firstElement * sizeOf(array.type)),
                     (wanted + count - stop.firstElement) * sizeOf(array.type)};
}

} // namespace

Result<DebugStop> reportStop(const DebuggedRun& run, const Arrival& arrival, const DebugView& view) {
    const Execution& launch = run.timeline.grid().execution();
    DebugStop stop{.place = arrival.place, .remark = arrival.remark, .grid = launch.grid, .block = launch.block};
    for (const NamedArrays::Entry& entry : run.arrays.all())
        stop.arrays.append(entry.array);
    std::optional<bool> isAtStartOfLine;
    WD_TRY(run.timeline.visit(stop.place.moment, [&](Warp* stepping) {
        stop.isAtEnd = stepping == nullptr;
        if (Block* const block = run.timeline.blockNumbered(stop.place.block))
            stop.groups = groupsOf(run.kernel, *block, stepping);
        if (const auto thread = run.threadAt(stop.place, stepping)) {
            describeThread(run, *thread, stepping, view, stop);
            if (thread->strand->state < Strand::State::Meeting && !stop.isAtEnd)
                isAtStartOfLine = run.kernel.places.startsLine(thread->instruction);
        }
    }));
    if (isAtStartOfLine)
        stop.accesses = WD_TRY(accessesOnLine(run, stop.place, *isAtStartOfLine));
    chooseArray(run, view, stop);
    WD_TRY(run.timeline.visit(stop.place.moment, [&](Warp*) { readArray(run, stop); }));
    return stop;
}

} // namespace warpdesk::emulator

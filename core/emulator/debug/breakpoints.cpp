#include "core/emulator/debug/breakpoints.h"

#include "core/emulator/debug/access_recorder.h"
#include "core/emulator/debug/evaluation.h"

namespace warpdesk::emulator {
namespace {

class BreakpointSet {
public:
    explicit BreakpointSet(const DebuggedKernel& kernel) : kernel_(kernel), isMarked_(kernel.program.code.size()) {}

    /// One on a line without code is left out, as it may be in another kernel.
    Result<> add(const Breakpoint& breakpoint) {
        Placed placed{kernel_.places.startsOf(breakpoint.at), breakpoint.at.line};
        if (!breakpoint.condition.trimmed().isEmpty())
            placed.condition = WD_TRY(Expression::parse(breakpoint.condition));
        for (const int instruction : placed.instructions)
            isMarked_[instruction] = true;
        if (!placed.instructions.empty())
            all_.push_back(std::move(placed));
        return {};
    }

    /// False where the parts of the conditions that name only the block rule all of them out.
    [[nodiscard]] bool mayStop(Block& block) const {
        const InlineFrame outside;
        Warp& warp = block.warps().front();
        const ThreadValues values(kernel_, {&warp, warp.strands().all().data()}, {&outside});
        const auto mayHold = [&](const Expression* part) {
            return !part->isOfBlockAlone() || holds(*part, values).value_or(true);
        };
        return std::ranges::any_of(all_, [&](const Placed& one) {
            return !one.condition || std::ranges::all_of(one.condition->conjuncts(), mayHold);
        });
    }

    [[nodiscard]] bool isAt(int instruction) const { return isMarked_[instruction]; }

    /// The lanes of the current strand that stop. A condition that has no value at this moment does not hold.
    [[nodiscard]] Result<LaneMask> lanesStopping(Warp& warp) const {
        LaneMask lanes = 0;
        for (const Placed& one : all_) {
            if (!std::ranges::binary_search(one.instructions, warp.instructionNumber()))
                continue;
            if (!one.condition)
                return warp.strand().lanes;
            const StackFrame frame = kernel_.ownFrameOf(DebuggedRun::stepping(warp, 0));
            for (LaneMask left = warp.strand().lanes; left != 0; left &= left - 1) {
                const Result<bool> verdict =
                    holds(*one.condition, {kernel_, DebuggedRun::stepping(warp, firstLane(left)), frame});
                if (!verdict && verdict.error().kind == ErrorKind::BadInput)
                    return fail(ErrorKind::BadInput,
                                fill("The condition on line %1 is wrong. %2", one.line, verdict.error().message),
                                verdict.error().remedy);
                lanes |= verdict.value_or(false) ? laneBit(firstLane(left)) : 0;
            }
        }
        return lanes;
    }

private:
    struct Placed {
        std::vector<int> instructions;
        int line = 0;
        std::optional<Expression> condition;
    };

    const DebuggedKernel& kernel_;
    std::vector<bool> isMarked_;
    std::vector<Placed> all_;
};

} // namespace

Result<std::vector<int>> instructionsToBreakAt(const DebuggedKernel& kernel, const CodeLine& line) {
    std::vector<int> starts = kernel.places.startsOf(line);
    if (!starts.empty())
        return starts;
    const int next = kernel.places.nextLineWithCode(line);
    return fail(ErrorKind::BadInput, fill("The kernel has no code on line %1.", line.line),
                next > 0 ? fill("The next line with code is %1.", next) : QString());
}

Result<std::optional<Arrival>> runToBreak(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move) {
    BreakpointSet breakpoints(run.kernel);
    for (const Breakpoint& breakpoint : move.breakpoints)
        WD_TRY(breakpoints.add(breakpoint));
    std::optional<Result<Arrival>> found;
    AccessRecorder writes(run, [&](const ElementAccess& write) {
        const DebugArray& array = run.arrays.holderOf(write.element).value()->array;
        found = Arrival{write.place, fill("This thread is about to write %1 to %2.", write.value,
                                          array.nameOf(write.element.index))};
    });
    WD_TRY(writes.watchOnly(move.watched));
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (!breakpoints.isAt(warp.instructionNumber()))
            return;
        const int wanted = from.thread % warpLanes;
        if (const Result<LaneMask> lanes = breakpoints.lanesStopping(warp); !lanes)
            found = tl::unexpected(lanes.error());
        else if (*lanes != 0)
            found = Arrival{run.placeOf(warp, hasLane(*lanes, wanted) ? wanted : firstLane(*lanes))};
    };
    const Probe probe{.watches = [&](Block& block) { return breakpoints.mayStop(block) || writes.concerns(block); },
                      .onStep = onStep};
    WD_TRY(run.search(move.isBackward ? Stretch{{}, from.moment} : Stretch{from.moment.next()},
                      move.isBackward ? Direction::Backward : Direction::Forward,
                      move.watched.isEmpty() ? probe : writes.addTo(probe), found));
    if (!found)
        return std::nullopt;
    return WD_TRY(*found);
}

} // namespace warpdesk::emulator

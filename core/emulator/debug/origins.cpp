#include "core/emulator/debug/origins.h"

#include "core/emulator/debug/access_recorder.h"
#include "core/emulator/debug/evaluation.h"

namespace warpdesk::emulator {
namespace {

/// Where one thread keeps a value.
struct ValueCell {
    bool isRegister = true;
    std::size_t at = 0; ///< A slot, or a place in the thread's stack.
    int thread = 0;
};

/// The step that last wrote a cell, and the cell that it only copied, if it did.
struct CellWrite {
    DebugPlace place;
    std::optional<ValueCell> source;
};

class CellTracer {
public:
    CellTracer(const DebuggedRun& run, const ValueCell& cell)
        : run_(run), cell_(cell), lane_(cell.thread % warpLanes) {}

    Result<std::optional<CellWrite>> lastWriteBefore(const DebugPlace& place) {
        WD_TRY(run_.search({{}, place.moment, place.block}, Direction::Backward,
                           {.onStep = [this](Warp& warp, LaneMask passing) { onStep(warp, passing); },
                            .onAccess = [this](Warp& warp, const Access& access) { onAccess(warp, access); },
                            .onStackChange = [this](const StackChange& change) { onStackChange(change); },
                            .onExchange = [this](const LaneFlow& flow) { onExchange(flow); }},
                           found_));
        return found_;
    }

private:
    [[nodiscard]] std::optional<ValueCell> cellOf(Warp& warp, const Operands& values, std::size_t index) const {
        if (index >= values.size() || !values[index].isRegister())
            return std::nullopt;
        return ValueCell{true, warp.slotOf(values[index]), cell_.thread};
    }

    void onStep(Warp& warp, LaneMask passing) {
        result_.reset();
        warp_ = warp.index() == cell_.thread / warpLanes && hasLane(passing, lane_) ? &warp : nullptr;
        if (warp_ == nullptr || !cell_.isRegister)
            return;
        const Instruction& instruction = warp.instruction();
        for (std::size_t index = 0; index < instruction.results.size(); ++index)
            if (warp.slotOf(instruction.results[index]) == cell_.at)
                result_ = index;
        if (!result_)
            return;
        firstValue_ = cellOf(warp, instruction.values, 0);
        found_ = {run_.placeOf(warp, lane_),
                  instruction.onlyMoves && instruction.values.size() == 1 ? firstValue_ : std::nullopt};
    }

    void onAccess(Warp& warp, const Access& access) {
        if (warp_ == nullptr || !hasLane(access.in(Space::Local), lane_))
            return;
        const auto at = static_cast<std::size_t>(access.host[lane_] - warp.localMemory().data()) -
                        (std::size_t{warp.localStride()} * lane_);
        const std::size_t elementBytes = warp.instruction().element.bytes;
        if (found_ && result_ && access.kind == Access::Kind::Load)
            found_->source = {false, at + (*result_ * elementBytes), cell_.thread};
        else if (!cell_.isRegister && access.writes() && cell_.at - at < static_cast<std::size_t>(access.bytes))
            found_ = {run_.placeOf(warp, lane_),
                      cellOf(warp, warp.instruction().values, (cell_.at - at) / elementBytes)};
    }

    void onStackChange(const StackChange& change) {
        if (warp_ != nullptr && !cell_.isRegister && change.kind == StackChange::Kind::Copy &&
            cell_.at - change.at < change.bytes)
            found_ = {run_.placeOf(*warp_, lane_),
                      ValueCell{false, change.from + (cell_.at - change.at), cell_.thread}};
    }

    void onExchange(const LaneFlow& flow) {
        if (found_ && result_ == 0 && firstValue_ && flow.kind == LaneFlow::Kind::Shuffle)
            found_->source = {true, firstValue_->at, cell_.thread - lane_ + flow.sourceLanes[lane_]};
    }

    const DebuggedRun& run_;
    ValueCell cell_;
    int lane_;
    std::optional<CellWrite> found_;
    // Of the current step.
    Warp* warp_ = nullptr;              ///< Null unless the thread takes part.
    std::optional<std::size_t> result_; ///< That is the cell.
    std::optional<ValueCell> firstValue_;
};

/// Whether the instruction on that line of the PTX stands on the line, or was inlined or called there.
bool leadsToLine(const DebuggedKernel& kernel, const QList<int>& ptxLines, const CodeLine& line) {
    for (int instruction = 0; instruction < std::ssize(kernel.program.code); ++instruction)
        if (ptxLines.contains(kernel.program.code[instruction].line))
            for (const InlineFrame& frame : kernel.places.framesAt(instruction))
                if (kernel.places.lineOf(instruction, frame) == line)
                    return true;
    return false;
}

/// A thread's step on a line of the PTX: one that touches the finding's memory, if there is such a one.
Result<std::optional<DebugPlace>> findDeed(const DebuggedRun& run, const Stretch& stretch, Direction direction,
                                           int thread, int ptxLine, const VariablePlace& memory) {
    std::optional<DebugPlace> touching;
    std::optional<DebugPlace> any;
    const int lane = thread % warpLanes;
    const auto isSought = [&](Warp& warp) {
        return warp.instruction().line == ptxLine && DebuggedRun::isStepOf(warp, thread);
    };
    const auto onStep = [&](Warp& warp, LaneMask) {
        if (!isSought(warp) || !warp.instruction().isCounted)
            return;
        const DebugPlace place = run.placeOf(warp, lane);
        if (!any || (direction == Direction::Backward && place.moment > any->moment))
            any = place;
        if (memory.space.isEmpty())
            touching = place;
    };
    const auto onAccess = [&](Warp& warp, const Access& access) {
        const auto apart = static_cast<quint64>(memory.address) - access.addresses[lane];
        if (isSought(warp) &&
            std::min(apart % windowBytes, (0 - apart) % windowBytes) < std::max<quint64>(access.bytes, wordBytes))
            touching = run.placeOf(warp, lane);
    };
    WD_TRY(run.search(stretch, direction, {.onStep = onStep, .onAccess = onAccess}, touching));
    return touching ? touching : any;
}

} // namespace

Result<Arrival> goToLastWrite(const DebuggedRun& run, const DebugPlace& from, const DebugElement& element) {
    const DebugArray& array = WD_TRY(run.arrays.holderOf(element))->array;
    std::optional<ElementAccess> found;
    AccessRecorder writes(run, [&](const ElementAccess& write) { found = write; });
    WD_TRY(writes.watchOnly({element}));
    const bool isOfOneBlock = array.isShared && run.timeline.grid().clusterSize().volume() == 1;
    WD_TRY(run.search({{}, from.moment, isOfOneBlock ? std::optional(element.block) : std::nullopt},
                      Direction::Backward,
                      writes.addTo({.watches = [&](Block& block) { return writes.concerns(block); }}), found));
    const QString name = array.nameOf(element.index);
    if (found)
        return Arrival{found->place, fill("This thread is about to write %1 to %2.", found->value, name)};
    return Arrival{
        from,
        fill(array.isShared ? "Nothing has written %1 by then." : "%1 still holds what the launch began with.", name)};
}

Result<Arrival> goToSource(const DebuggedRun& run, const DebugPlace& from, const QString& expression,
                           std::optional<int> frame) {
    constexpr int mostHops = 200;
    const Expression parsed = WD_TRY(Expression::parse(expression));
    std::optional<ValueCell> cell;
    std::optional<DebugElement> element;
    WD_TRY(run.timeline.visit(from.moment, [&](Warp* stepping) {
        const auto thread = run.threadAt(from, stepping);
        if (!thread)
            return;
        const ThreadValues values(
            run.kernel, *thread, run.kernel.stackOf(*thread).value(frame.value_or(-1), run.kernel.ownFrameOf(*thread)));
        const Value value = evaluate(parsed, values).value_or(Value());
        if (value.slot)
            cell = {true, *value.slot, from.thread};
        else if (value.address && spaceAt(*value.address) == Space::Local)
            cell = {false, *value.address - windowOf(Space::Local), from.thread};
        else if (const auto found =
                     run.arrays.find(thread->warp->block(), values.memoryAt(value.address.value_or(0)).data()))
            element = found->element;
    }));
    if (element)
        return goToLastWrite(run, from, *element);
    Arrival arrival{from, fill("Nothing in this run has set %1.", expression)};
    for (int hop = 0; cell && hop < mostHops; ++hop) {
        const auto write = WD_TRY(CellTracer(run, *cell).lastWriteBefore(arrival.place));
        if (!write)
            break;
        arrival = {write->place,
                   fill(write->place.thread == from.thread
                            ? "The value of %1 is about to be made here."
                            : "The value of %1 came by a shuffle from this thread, which is about to make it.",
                        expression)};
        cell = write->source;
    }
    return arrival;
}

Result<Arrival> goToFinding(const DebuggedRun& run, const DebugPlace& from, const DebugMove& move) {
    const auto isOnLine = [&](const Finding& finding, bool isOther) {
        const int own = isOther ? finding.otherPtxLine : finding.ptxLine;
        // Without a list of calls, the other line is the kernel's call.
        return leadsToLine(run.kernel, {own, finding.callPtxLines.value(isOther ? 1 : 0, own)}, move.line);
    };
    std::optional<std::pair<Finding, qint64>> met;
    for (const bool needsLine : {true, false})
        if (!met)
            met = WD_TRY(run.timeline.check([&](const Finding& finding) {
                return finding.code == move.text && (!needsLine || isOnLine(finding, false) || isOnLine(finding, true));
            }));
    if (!met)
        return Arrival{from, "The debug build does not have this finding."};
    const auto& [finding, round] = *met;
    if (finding.kind == Fault::Deadlock) {
        WD_TRY(run.timeline.play({{round + 1}}, {}));
        const bool isOther = move.isBackward && isOnLine(finding, true);
        return Arrival{{run.timeline.end().value_or(RunMoment()), isOther ? finding.otherBlock : finding.block,
                        isOther ? finding.otherThread : finding.thread}};
    }
    const bool hasTwoThreads =
        finding.code == "data-race" || finding.code == "missing-fence" || finding.code == "barrier-divergence";
    auto place = WD_TRY(findDeed(run, {{round}, {round + 1}, finding.block}, Direction::Forward, finding.thread,
                                 finding.ptxLine, finding.memory));
    if (!place)
        place = WD_TRY(findDeed(run, {{}, {round}, finding.block}, Direction::Backward, finding.thread, finding.ptxLine,
                                finding.memory));
    if (!place)
        return Arrival{from, "The moment of this finding is not known."};
    if (hasTwoThreads && isOnLine(finding, true) && (move.isBackward || !isOnLine(finding, false)))
        if (const auto other = WD_TRY(findDeed(run, {{}, place->moment.next(), finding.otherBlock}, Direction::Backward,
                                               finding.otherThread, finding.otherPtxLine, finding.memory)))
            return Arrival{*other, "This is the earlier of the finding's two steps."};
    return Arrival{*place, "The finding comes of this step."};
}

} // namespace warpdesk::emulator

#include "core/emulator/machine/warp.h"

#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/meeting.h"
#include "core/emulator/operations/wide_loops.h"

#include <QHash>

namespace warpdesk::emulator {
namespace {

/// Passes of loops, and calls, before the next warp runs.
constexpr int passesPerTurn = 256;
/// A loop that does not look like a wait may still be one, so in the end it lets the warp's other lanes run.
constexpr int turnsBeforeYielding = 64;
constexpr std::size_t maxCallDepth = 1024;

WD_WIDE_LOOPS LaneMask lanesPassing(const Lanes& guard) {
    return trueLanes(guard);
}

} // namespace

Warp::Warp(Block& block, int index)
    : block_(block), program_(block.grid().program()), memory_(block.grid().memory()), index_(index),
      registers_(program_.routines.front().registers) {
    for (int axis = 0; axis < 3; ++axis)
        threadRegisters_.push_back(
            lanesOf([&](int lane) { return coordinatesOf(threadOf(lane), block.grid().execution().block)[axis]; }));
    threadRegisters_.push_back(lanesOf([&](int) { return index; }));
    banks_ = {nullptr, program_.constants.data(), threadRegisters_.data(), block.registers()};
}

void Warp::start() {
    const Routine& kernel = program_.routines.front();
    live_ = static_cast<LaneMask>(lowBits(static_cast<int>(block_.grid().execution().block.volume()) - threadOf(0)));
    strands_.reset(live_, {.next = kernel.entry, .localEnd = kernel.frameBytes});
    strand_ = strands_.all().data();
    instruction_ = kernel.entry;
    passesLeft_ = passesPerTurn;
    longTurns_ = 0;
    heldFor_.reset();
    usedUnits_ = 0;
    asyncCopies_.clear();
    partialWords_.clear();
    if (kernel.frameBytes > 0)
        allocateLocal(live_, 0, kernel.frameBytes, 0);
}

void Warp::takeStateOf(const Warp& other) {
    const auto stateOf = [](auto& warp) {
        return std::tie(warp.live_, warp.strands_, warp.instruction_, warp.passesLeft_, warp.longTurns_,
                        warp.usedUnits_, warp.heldFor_, warp.registers_, warp.local_, warp.localStride_,
                        warp.asyncCopies_, warp.partialWords_);
    };
    stateOf(*this) = stateOf(other);
    // A warp that is held for its group is read at its instruction.
    const std::span<Strand> all = strands_.all();
    const auto current = static_cast<std::size_t>(other.strand_ - other.strands_.all().data());
    strand_ = all.data() + current;
    banks_.front() = window_ = registers_.data() + (current < all.size() ? strand_->frame.firstRegister : 0);
}

Warp::Turn Warp::takeTurn() {
    turn_ = Turn::None;
    hasSeenNews_ = false;
    for (isTurnOver_ = live_ == 0; !isTurnOver_;) {
        const auto [strand, limit] = strands_.choose();
        if (!strand)
            return !strands_.wakeYielded() ? turn_ : hasSeenNews_ ? Turn::Looped : Turn::Polled;
        turn_ = std::max(turn_, Turn::Ran);
        limit_ = limit;
        if (block_.stepObservers().empty())
            run<false>(*strand);
        else
            run<true>(*strand);
    }
    return turn_;
}

void Warp::select(Strand& strand) {
    strand_ = &strand;
    instruction_ = strand.frame.next - 1;
    banks_.front() = window_ = registers_.data() + strand.frame.firstRegister;
}

template <bool isObserved>
void Warp::run(Strand& strand) {
    select(strand);
    const Instruction* code = program_.code.data();
    const std::span<Observer* const> observers = block_.stepObservers();
    // Whatever takes lanes from the strand also ends this loop.
    const LaneMask present = strand.lanes;
    do {
        instruction_ = strand.frame.next++;
        const Instruction& instruction = code[instruction_];
        LaneMask lanes = present;
        if (instruction.guard)
            lanes &= lanesPassing(read(*instruction.guard)) ^ (instruction.guardIsNegated ? allLanes : 0);
        if constexpr (isObserved)
            for (Observer* observer : observers)
                observer->onStep(*this, instruction, lanes);
        // No one reads the lanes that have exited, so they may be overwritten.
        if (const auto& [compute, result, values] = instruction.shortcut; compute && lanes == live_) {
            const std::array sources{&read(values[0]), &read(values[1]), &read(values[2])};
            Lanes* const destination = &write(result);
            compute(*instruction.operation, &destination, sources.data());
        } else if (lanes != 0) {
            instruction.action(*this, instruction, lanes);
        }
    } while (strand.frame.next < limit_);
}

Strand& Warp::detach(LaneMask lanes) {
    limit_ = 0;
    return strands_.split(*strand_, lanes);
}

void Warp::endTurn() {
    limit_ = 0;
    isTurnOver_ = true;
}

void Warp::hold(Hold reason) {
    heldFor_ = reason;
    for (Strand& strand : strands_.all())
        if (strand.lanes != 0)
            strand.state = Strand::State::AtBarrier;
    endTurn();
}

void Warp::holdToRetry(Hold reason) {
    --strand_->frame.next;
    hold(reason);
}

bool Warp::release(ThreadWait::Kind kind) {
    if (!heldFor_ || heldFor_->kind != kind)
        return false;
    heldFor_.reset();
    for (Strand& strand : strands_.all())
        strand.state = Strand::State::Ready;
    return true;
}

void Warp::noteWorkOf(Unit unit) {
    usedUnits_ |= 1U << static_cast<int>(unit);
    block_.cluster().noteProgress();
}

void Warp::jump(LaneMask lanes, int target) {
    Strand& strand = lanes == strand_->lanes ? *strand_ : detach(lanes);
    strand.frame.next = target;
    if (target > instruction_) {
        // A jump to another jump, or to the end, is no work.
        if (strand.callers.empty() && program_.code[target].reachesNext())
            strand.furthestWork = std::max(strand.furthestWork, target);
        return;
    }
    if (const quint64 polled = std::exchange(strand.polled, 0); polled != 0) {
        if (polled == std::exchange(strand.polledBefore, polled)) {
            strand.state = Strand::State::Yielded;
            passesLeft_ = passesPerTurn;
            limit_ = 0;
            return;
        }
        hasSeenNews_ = true;
    }
    spendPass(strand);
}

void Warp::spendPass(Strand& strand) {
    if (--passesLeft_ > 0 && !block_.grid().isHalted())
        return;
    passesLeft_ = passesPerTurn;
    longTurns_ = strands_.all().size() > 1 ? (longTurns_ + 1) % turnsBeforeYielding : 0;
    if (longTurns_ == turnsBeforeYielding - 1)
        strand.state = Strand::State::Yielded;
    turn_ = Turn::Looped;
    endTurn();
}

int Warp::declaredRegisters() const {
    int registers = program_.routines[strand_->frame.routine].declaredRegisters;
    for (const Frame& caller : strand_->callers)
        registers += program_.routines[caller.routine].declaredRegisters;
    return registers;
}

quint64 Warp::localVariableBytes() const {
    const auto bytesIn = [&](const Frame& frame) {
        const Routine& routine = program_.routines[frame.routine];
        const quint64 fromAlloca = frame.localEnd - frame.localBegin - routine.frameBytes;
        return routine.localBytes + fromAlloca;
    };
    quint64 bytes = bytesIn(strand_->frame);
    for (const Frame& caller : strand_->callers)
        bytes += bytesIn(caller);
    return bytes;
}

quint32 Warp::calleeLocalBegin() const {
    return static_cast<quint32>(alignedUp(strand_->frame.localEnd, program_.frameAlignment));
}

void Warp::call(LaneMask lanes, int routine) {
    const Routine& callee = program_.routines[routine];
    const int firstRegister = strand_->frame.firstRegister + program_.routines[strand_->frame.routine].registers;
    const bool lacksRegisters = firstRegister + callee.registers > maxLiveRegisters &&
                                declaredRegisters() + callee.declaredRegisters > maxLiveRegisters;
    if (strand_->callers.size() == maxCallDepth || lacksRegisters)
        return halt(Problem::OutOfBounds, firstLane(lanes),
                    {.kind = Fault::CallsTooDeep, .numbers = {std::ssize(strand_->callers)}});
    registers_.resize(std::max<std::size_t>(registers_.size(), firstRegister + callee.registers));
    tell({StackChange::Kind::Registers, lanes, static_cast<std::size_t>(firstRegister)});
    const quint32 begin = calleeLocalBegin();
    Strand& strand = detach(lanes);
    strand.callers.push_back(strand.frame);
    strand.frame = {callee.entry, routine, firstRegister, begin, begin + callee.frameBytes};
    spendPass(strand);
}

void Warp::leave(LaneMask lanes) {
    if (strand_->callers.empty())
        return exit(lanes);
    tell({StackChange::Kind::Registers, lanes, static_cast<std::size_t>(strand_->frame.firstRegister)});
    Strand& strand = detach(lanes);
    strand.frame = strand.callers.back();
    strand.callers.pop_back();
}

void Warp::exit(LaneMask lanes) {
    block_.barriers().noteExit(threadOf(firstLane(lanes)), strand_->furthestWork);
    detach(lanes).lanes = 0;
    live_ &= ~lanes;
    hasSeenNews_ = true;
    if (live_ != 0)
        return completeMeetings(*this);
    endTurn();
    block_.noteWarpExit();
}

void Warp::tell(const StackChange& change) {
    block_.tell(&Observer::onStackChange, *this, change);
}

bool Warp::allocateLocal(LaneMask lanes, quint64 begin, quint64 end, quint64 variableBytes) {
    if (end > maxLocalBytes && (end > maxStackBytes || localVariableBytes() + variableBytes > maxLocalBytes)) {
        halt(Problem::OutOfBounds, firstLane(lanes), {.kind = Fault::StackTooLarge, .numbers = {maxLocalBytes}});
        return false;
    }
    if (end > localStride_) {
        const std::size_t stride = alignedUp(std::max(end, std::min(2 * quint64{localStride_}, maxLocalBytes)), 32);
        std::vector<std::byte> larger(stride * warpLanes);
        for (std::size_t lane = 0; lane < warpLanes; ++lane)
            std::copy_n(local_.data() + lane * localStride_, localStride_, larger.data() + lane * stride);
        local_ = std::move(larger);
        localStride_ = static_cast<quint32>(stride);
    }
    forEachLane(lanes, [&](int lane) {
        std::fill_n(local_.data() + std::size_t{localStride_} * lane + begin, end - begin, std::byte{});
    });
    tell({StackChange::Kind::Allocation, lanes, begin, end - begin});
    return true;
}

void Warp::copyLocal(LaneMask lanes, std::size_t to, std::size_t from, std::size_t bytes) {
    forEachLane(lanes, [&](int lane) {
        std::byte* stack = local_.data() + std::size_t{localStride_} * lane;
        std::copy_n(stack + from, bytes, stack + to);
    });
    tell({StackChange::Kind::Copy, lanes, to, bytes, from});
}

void Warp::writeLocal(LaneMask lanes, std::size_t at, quint64 value) {
    forEachLane(lanes,
                [&](int lane) { writeBits(&local_[std::size_t{localStride_} * lane + at], sizeof value, value); });
    tell({StackChange::Kind::Write, lanes, at, sizeof value});
}

Finding* Warp::report(Problem problem, Fault kind, int lane) {
    Finding* finding = block_.report({problem, instruction().line}, kind, threadOf(lane));
    if (finding && !strand_->callers.empty())
        finding->otherPtxLine = program_.code[strand_->kernelPosition()].line;
    if (finding)
        finding->unit = instruction().unit;
    return finding;
}

void Warp::halt(Problem problem, int lane, const Finding& details) {
    if (Finding* finding = report(problem, details.kind, lane)) {
        finding->memory = details.memory;
        finding->numbers = details.numbers;
        finding->subject = details.subject;
        finding->message = details.message;
        finding->hint = details.hint;
    }
    haltRun();
}

void Warp::haltForMisuse(Problem problem, int lane, const QString& deed, const QString& remedy) {
    halt(problem, lane, {.message = deed, .hint = remedy, .kind = Fault::Misuse});
}

void Warp::haltRun() {
    block_.grid().halt();
    endTurn();
}

Deed Warp::deedOf(int lane) const {
    return {instruction().line, strand_->callers.empty() ? 0 : program_.code[strand_->kernelPosition()].line,
            threadOf(lane), block_.number()};
}

std::size_t Warp::fingerprint(std::size_t seed) const {
    seed = qHashMulti(seed, live_, passesLeft_, longTurns_);
    if (live_ == 0)
        return seed;
    for (const Strand& strand : strands_.all()) {
        seed = qHashMulti(seed, strand.lanes, static_cast<int>(strand.state), strand.polled, strand.polledBefore);
        seed = qHashBits(&strand.frame, sizeof(Frame), seed);
        seed = qHashBits(strand.callers.data(), strand.callers.size() * sizeof(Frame), seed);
    }
    seed = qHashBits(registers_.data(), registers_.size() * sizeof(Lanes), seed);
    return qHashBits(local_.data(), local_.size(), seed);
}

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/machine/async_copies.h"
#include "core/emulator/machine/extent.h"
#include "core/emulator/machine/finding_log.h"
#include "core/emulator/machine/partial_words.h"
#include "core/emulator/machine/strands.h"

namespace warpdesk::emulator {

class Block;
struct StackChange;

/// 32 threads: their registers and local memory, and the loop that runs their instructions.
class Warp {
public:
    enum class Turn : quint8 {
        None,   ///< It has exited, or waits for other warps.
        Ran,    ///< Until it did one of those.
        Looped, ///< For its share of the time.
        Polled  ///< Only to find that what it waits for has not changed.
    };

    struct Hold {
        ThreadWait::Kind kind = ThreadWait::Kind::Cluster;
        int needed = 0; ///< Warps, registers or columns.
    };

    Warp(Block& block, int index);
    /// Makes it a warp of the block that is starting.
    void start();
    Turn takeTurn();
    /// Between turns, from a warp of the same number and grid.
    void takeStateOf(const Warp& other);
    /// A block otherwise finds in them what the one before it left.
    void clearRegisters() { std::ranges::fill(registers_, Lanes()); }
    /// Those of all calls, by `slotOf`.
    [[nodiscard]] std::span<const Lanes> registers() const { return registers_; }
    [[nodiscard]] std::size_t fingerprint(std::size_t seed) const;

    [[nodiscard]] Block& block() { return block_; }
    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] const MemoryMap& memory() const { return memory_; }
    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] int threadOf(int lane) const { return index_ * warpLanes + lane; }
    /// Those that have not exited.
    [[nodiscard]] LaneMask liveLanes() const { return live_; }
    [[nodiscard]] Strands& strands() { return strands_; }
    [[nodiscard]] AsyncCopies& asyncCopies() { return asyncCopies_; }
    [[nodiscard]] PartialWords& partialWords() { return partialWords_; }

    /// Makes a strand that waits the current one, at the instruction where it does.
    void select(Strand& strand);
    [[nodiscard]] Strand& strand() { return *strand_; }
    [[nodiscard]] int instructionNumber() const { return instruction_; }
    [[nodiscard]] const Instruction& instruction() const { return program_.code[instruction_]; }
    /// A finding at the current instruction, for the caller to fill in; null for a repeat.
    [[nodiscard]] Finding* report(Problem problem, Fault kind, int lane);
    /// Reports what ends the run. `details` has the kind, and any memory, numbers, subject and words.
    void halt(Problem problem, int lane, const Finding& details);
    /// The same, for a `deed` that completes "Thread 3 …".
    void haltForMisuse(Problem problem, int lane, const QString& deed, const QString& remedy = {});
    /// After a finding that the run cannot go on from.
    void haltRun();
    /// The lane at the current instruction.
    [[nodiscard]] Deed deedOf(int lane) const;

    [[nodiscard]] const Lanes& read(Operand operand) const {
        return banks_[static_cast<int>(operand.bank)][operand.index];
    }
    [[nodiscard]] Lanes& write(Operand result) { return window_[result.index]; }
    void fill(Operand result, LaneMask lanes, quint64 value) { fillLanes(write(result), lanes, value); }

    /// A register's number among those of all the current strand's calls.
    [[nodiscard]] std::size_t slotOf(Operand operand) const { return strand_->frame.firstRegister + operand.index; }

    /// `extentAt`, without its search if the current instruction was last in the same region. Valid until the next
    /// call.
    [[nodiscard]] const Extent& recentExtentAt(Space addressSpace, quint64 address) {
        Extent& recent = recentExtents_[static_cast<unsigned>(instruction_) % recentExtents_.size()];
        // Local variables come and go with the calls.
        if (!recent.holds(address) || recent.addressSpace != addressSpace || recent.space == Space::Local) [[unlikely]]
            recent = extentAt(*this, addressSpace, address);
        return recent;
    }

    /// The stacks of all lanes, one after the other.
    [[nodiscard]] std::span<std::byte> localMemory() { return local_; }
    [[nodiscard]] quint32 localStride() const { return localStride_; }
    /// Gives the lanes unwritten local memory in that range, of which `variableBytes` count towards the thread's limit.
    /// False, with the run halted, if the stack overflows.
    bool allocateLocal(LaneMask lanes, quint64 begin, quint64 end, quint64 variableBytes);
    // These pass the arguments and results of calls. Places count from the start of each lane's stack.
    void copyLocal(LaneMask lanes, std::size_t to, std::size_t from, std::size_t bytes);
    void writeLocal(LaneMask lanes, std::size_t at, quint64 value);
    /// Where the frame of a call from the current strand starts.
    [[nodiscard]] quint32 calleeLocalBegin() const;

    /// Gives the lanes a strand of their own, and has the warp choose again after this instruction.
    Strand& detach(LaneMask lanes);
    void jump(LaneMask lanes, int target);
    /// The callee's frame must be allocated.
    void call(LaneMask lanes, int routine);
    /// Returns from a function, or exits from the kernel.
    void leave(LaneMask lanes);
    void exit(LaneMask lanes);
    /// Notes what an atomic or volatile read saw. A loop that sees the same twice is waiting.
    void notePoll(quint64 hash) { strand_->polled = (strand_->polled + hash) * 0x9e37'79b9'7f4a'7c15 | 1; }
    void endTurn();

    /// Holds all its lanes, which have met, for something other than a barrier of the block.
    void hold(Hold reason);
    /// The same, and they then execute the current instruction again.
    void holdToRetry(Hold reason);
    /// Lets it go on if that is what it is held for.
    bool release(ThreadWait::Kind kind);
    [[nodiscard]] const std::optional<Hold>& heldFor() const { return heldFor_; }
    void noteWorkOf(Unit unit);
    /// A bit for each that it has given work.
    [[nodiscard]] quint32 usedUnits() const { return usedUnits_; }

private:
    void tell(const StackChange& change);
    template <bool isObserved>
    void run(Strand& strand);
    void spendPass(Strand& strand);
    // Over all calls of the current strand, as the limits count them.
    [[nodiscard]] int declaredRegisters() const;
    [[nodiscard]] quint64 localVariableBytes() const;

    Block& block_;
    const Program& program_;
    const MemoryMap& memory_;
    int index_;
    LaneMask live_ = 0;
    Strands strands_;
    Strand* strand_ = nullptr;
    int instruction_ = 0;
    int limit_ = 0; ///< The strand runs while its next instruction is before this.
    std::array<const Lanes*, 4> banks_{};
    Lanes* window_ = nullptr;
    int passesLeft_ = 0;
    int longTurns_ = 0; ///< In a row, in which one of several strands kept looping.
    Turn turn_ = Turn::None;
    bool isTurnOver_ = false;
    bool hasSeenNews_ = false;
    quint32 usedUnits_ = 0;
    std::optional<Hold> heldFor_;

    std::vector<Lanes> registers_;
    std::vector<Lanes> threadRegisters_;
    std::vector<std::byte> local_;
    quint32 localStride_ = 0;
    std::array<Extent, 32> recentExtents_;
    AsyncCopies asyncCopies_;
    PartialWords partialWords_;
};

} // namespace warpdesk::emulator

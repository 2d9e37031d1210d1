#pragma once

#include "core/emulator/machine/unit_work.h"

namespace warpdesk::emulator {

class Block;
class Cluster;
struct Access;

/// Something that orders the accesses of a block's threads.
struct Synchronization {
    enum class Kind : quint8 {
        Block, ///< All live threads pass a barrier.
        Lanes, ///< Lanes of one warp pass one.
        // A barrier that only some warps use.
        BarrierArrival,
        BarrierDeparture,
        BarrierReset,
        // An mbarrier, or the cluster's barrier.
        PhaseArrival, ///< Of the lanes, and of the work that they have given `unit`.
        RelaxedArrival,
        PhaseEnd,
        PhaseSeen,
        // The work that the lanes have given `unit`.
        WorkAwaited,
        WorkIssued, ///< It joins the open group.
        GroupCommitted,
        GroupsAwaited, ///< All but the newest `barrier`.
        Fence,         ///< That of the warp's current instruction.
        ProxyFence     ///< `barrier` has a bit for each proxy.
    };

    Kind kind = Kind::Block;
    quint32 barrier = 0; ///< Its number, or an mbarrier's offset in the cluster's memory.
    int warp = 0;
    LaneMask lanes = 0;
    Unit unit = Unit::Thread;
};

/// How the results of a shuffle, a vote or a reduction follow from the lanes' first values.
struct LaneFlow {
    enum class Kind : quint8 {
        Group,  ///< Each depends on those of all the lane's members.
        Ballot, ///< Each bit comes from the lane with its number.
        Shuffle ///< Each is that of one lane, which the other values chose.
    };

    Kind kind = Kind::Group;
    std::array<quint8, warpLanes> sourceLanes{}; ///< For a shuffle. Such a lane may take no part.
};

/// What a call or `alloca` does to the lanes' stacks without an access. Places count from the start of a stack.
struct StackChange {
    enum class Kind : quint8 {
        Allocation,
        Copy,
        Write,
        Registers ///< Those from number `at` on begin or end their lives.
    };

    Kind kind = Kind::Allocation;
    LaneMask lanes = 0;
    std::size_t at = 0;
    std::size_t bytes = 0;
    std::size_t from = 0; ///< For a copy.
};

/// Listens to one block, a warp at a time, on the host thread that runs it. The warp's current instruction is the one
/// that acts. An observer may report findings, and changes nothing that the kernel can see.
class Observer {
public:
    virtual ~Observer() = default;

    /// The block is used again for each one that its host thread runs.
    virtual void onStart() {}
    /// Its last thread has exited.
    virtual void onFinish() {}
    /// Steps are by far the most frequent event, so only those who ask are told of them.
    [[nodiscard]] virtual bool wantsSteps() const { return false; }
    /// Before an instruction. `lanes` are those of the current strand that pass its guard, and may be none.
    virtual void onStep(Warp& /*warp*/, const Instruction& /*instruction*/, LaneMask /*lanes*/) {}
    /// Before memory is read or written.
    virtual void onAccess(Warp& /*warp*/, const Access& /*access*/) {}
    // A unit's work is told as its accesses, and then as what flows where. All come before memory is touched.
    virtual void onUnitAccess(Warp& /*warp*/, const UnitAccess& /*access*/) {}
    virtual void onCopy(Warp& /*warp*/, int /*lane*/, const BulkCopy& /*copy*/) {}
    virtual void onProduct(Warp& /*warp*/, const ProductFlow& /*flow*/) {}
    virtual void onTensorTransfer(Warp& /*warp*/, const TensorTransfer& /*transfer*/) {}
    /// Bytes of the cluster's memory get what does not come from memory, or with `isWritten` false lose what they had.
    virtual void onOverwrite(const ByteRun& /*run*/, bool /*isWritten*/) {}
    virtual void onSynchronization(const Synchronization& /*event*/) {}
    virtual void onExchange(Warp& /*warp*/, const Meeting& /*meeting*/, const LaneFlow& /*flow*/) {}
    /// What earlier owners did to these bytes is past.
    virtual void onHeapAllocation(quint64 /*address*/, quint64 /*bytes*/) {}
    virtual void onStackChange(Warp& /*warp*/, const StackChange& /*change*/) {}
};

using Observers = std::vector<std::unique_ptr<Observer>>;
/// Gives each block of a new cluster its observers.
using ObserverFactory = std::function<void(Cluster&)>;

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/machine/finding_log.h"
#include "core/emulator/machine/memory_map.h"
#include "core/emulator/machine/queued_work.h"

#include <atomic>
#include <mutex>

namespace warpdesk::emulator {

/// The address of new memory for the barrier of cooperative groups; 0 if the program has none.
[[nodiscard]] quint64 placeGridBarrier(AddressSpace& memory, const Program& program);

/// What the host threads of a run share. Clusters start in order, so a block may wait for an earlier one.
class Grid {
public:
    /// What a host thread knows of its blocks when none of them gets on.
    struct Stall {
        quint64 epoch = 0;      ///< It holds until global memory changes.
        bool isStuck = false;   ///< They certainly cannot get on by themselves.
        bool wantsMore = false; ///< They may wait for blocks that have not started, and there is room for those.
    };
    enum class Verdict : quint8 { KeepWaiting, StartMore, Deadlock };
    /// How far a run has come that has one host thread and keeps no output.
    struct State {
        qint64 started = 0;
        qint64 finished = 0;
        quint64 epoch = 0;
    };

    /// `barrierAddress` is that of the memory in which cooperative groups keep the grid's barrier.
    Grid(const AddressSpace& memory, const Program& program, const Execution& execution, quint64 barrierAddress,
         int threads, qint64 maxOutputBytes);

    [[nodiscard]] const Program& program() const { return program_; }
    [[nodiscard]] const Execution& execution() const { return execution_; }
    [[nodiscard]] const MemoryMap& memory() const { return memory_; }
    [[nodiscard]] quint64 barrierAddress() const { return barrierAddress_; }
    [[nodiscard]] int threads() const { return static_cast<int>(stalls_.size()); }

    [[nodiscard]] const Dim3& clusterSize() const { return clusterSize_; }
    /// How many there are along each axis.
    [[nodiscard]] const Dim3& clusters() const { return clusters_; }
    [[nodiscard]] std::array<qint64, 3> blockIndexOf(qint64 cluster, int rank) const;

    /// The number of a cluster that has not started.
    [[nodiscard]] std::optional<qint64> claimCluster();
    void noteFinishedCluster() { finished_.fetch_add(1, std::memory_order_relaxed); }
    [[nodiscard]] qint64 finishedBlocks() const { return finished_ * clusterSize_.volume(); }

    [[nodiscard]] State state() const { return {started_, finished_, epoch_}; }
    /// It is then not halted.
    void restore(const State& state);

    void halt() { isHalted_ = true; }
    [[nodiscard]] bool isHalted() const { return isHalted_.load(std::memory_order_relaxed); }

    /// Counts the rounds in which a block changed global memory.
    [[nodiscard]] quint64 epoch() const { return epoch_; }
    void noteGlobalWrite() { ++epoch_; }
    [[nodiscard]] Verdict judge(int thread, const Stall& stall);
    /// For a host thread that has no blocks left.
    void retire(int thread);
    /// Held for an ordered access that is wider than the host makes at once.
    [[nodiscard]] std::mutex& wideAccessMutex() { return wideAccessMutex_; }

    /// For accesses past the end of the dynamic shared memory.
    void noteNeedOfShared(qint64 bytes);
    [[nodiscard]] qint64 neededSharedBytes() const { return neededSharedBytes_; }
    [[nodiscard]] WorkQueue& queue() { return queue_; }

    /// How many of these bytes may still be printed.
    [[nodiscard]] qint64 reserveOutput(qint64 bytes);
    void addOutput(qint64 block, QByteArray text);
    /// In the order of the blocks, with a note if it was cut short.
    [[nodiscard]] QByteArray takeOutput();

private:
    const Program& program_;
    const Execution& execution_;
    MemoryMap memory_;
    quint64 barrierAddress_;
    Dim3 clusterSize_;
    Dim3 clusters_;
    qint64 clusterCount_;
    qint64 maxOutputBytes_;
    std::atomic<bool> isHalted_ = false;
    // These change all the time, so they keep off the cache line of what is only read.
    alignas(64) std::atomic<qint64> started_ = 0;
    std::atomic<qint64> finished_ = 0;
    std::atomic<quint64> epoch_ = 1;
    std::atomic<qint64> printed_ = 0;
    std::atomic<qint64> neededSharedBytes_ = 0;
    std::mutex wideAccessMutex_;
    WorkQueue queue_;
    std::mutex mutex_;
    std::vector<std::optional<Stall>> stalls_; ///< By host thread; empty once it has retired.
    std::vector<std::pair<qint64, QByteArray>> output_;
};

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/machine/block.h"
#include "core/emulator/machine/cluster_barrier.h"
#include "core/emulator/machine/mbarriers.h"
#include "core/emulator/machine/stall_watch.h"

#include <deque>

namespace warpdesk::emulator {

/// Blocks that run together and reach each other's memory. In a launch without clusters, each block is one. A host
/// thread runs it, and then uses it again for another.
class Cluster {
public:
    Cluster(Grid& grid, FindingLog& findings, const ObserverFactory& addObservers);
    Q_DISABLE_COPY_MOVE(Cluster)

    void start(qint64 number);
    /// Between rounds, from a cluster of the same grid.
    void takeStateOf(const Cluster& other);
    /// Gives each warp a turn.
    void runRound();
    [[nodiscard]] bool isFinished() const;
    [[nodiscard]] const StallWatch& stallWatch() const { return watch_; }
    /// Whether another cluster could end its wait.
    [[nodiscard]] bool pollsGlobalMemory() const;
    /// Hands what it printed to the grid.
    void flushOutput();

    [[nodiscard]] Grid& grid() { return grid_; }
    /// By rank.
    [[nodiscard]] std::deque<Block>& blocks() { return blocks_; }
    [[nodiscard]] int size() const { return size_; }
    /// For each block, its shared memory and then any tensor memory.
    [[nodiscard]] std::span<std::byte> memory() { return memory_; }
    [[nodiscard]] quint32 bytesPerBlock() const { return bytesPerBlock_; }
    [[nodiscard]] quint32 offsetOf(const std::byte* host) const { return static_cast<quint32>(host - memory_.data()); }
    [[nodiscard]] Block& ownerOf(quint64 offset) { return blocks_[offset / bytesPerBlock_]; }
    /// The same place in the block of that rank.
    [[nodiscard]] quint32 offsetIn(int rank, quint64 offset) const {
        return static_cast<quint32>((rank * bytesPerBlock_) + (offset % bytesPerBlock_));
    }
    [[nodiscard]] Mbarriers& mbarriers() { return mbarriers_; }
    [[nodiscard]] ClusterBarrier& barrier() { return barrier_; }

    /// A unit has done work, so the warps that poll meanwhile are not worth the watch's costly look.
    void noteProgress() { watch_.reset(); }

private:
    [[nodiscard]] std::size_t fingerprint() const;

    Grid& grid_;
    int size_;
    quint32 bytesPerBlock_;
    std::vector<std::byte> memory_;
    std::deque<Block> blocks_;
    Mbarriers mbarriers_{*this};
    ClusterBarrier barrier_{*this};
    StallWatch watch_;
    quint64 seenEpoch_ = 0;
};

} // namespace warpdesk::emulator

#pragma once

#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {

class Cluster;

/// `barrier.cluster`. It counts warps, and does not wait for those that have exited.
class ClusterBarrier {
public:
    /// What stands for it among the mbarriers, in a `Synchronization`.
    static constexpr quint32 key = ~quint32{0};

    explicit ClusterBarrier(Cluster& cluster) : cluster_(cluster) {}

    void reset();
    void takeStateOf(const ClusterBarrier& other) {
        arrived_ = other.arrived_;
        free_ = other.free_;
    }
    // These are for a warp whose live lanes have all come.
    void arrive(Warp& warp, bool releases);
    void wait(Warp& warp);
    /// Ends the phase if it only lacked a warp that has now exited.
    void recheck();

    [[nodiscard]] ThreadWait progress() const;

private:
    void depart(Warp& warp);

    Cluster& cluster_;
    // By rank, with a bit for each warp.
    std::array<quint32, maxClusterBlocks> arrived_{};
    std::array<quint32, maxClusterBlocks> free_{}; ///< Their phase has ended, and they have not waited for it yet.
};

} // namespace warpdesk::emulator

#include "core/emulator/machine/cluster_barrier.h"

#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {

void ClusterBarrier::reset() {
    arrived_ = free_ = {};
}

void ClusterBarrier::arrive(Warp& warp, bool releases) {
    const int rank = warp.block().rank();
    if (hasLane(arrived_[rank], warp.index()))
        return warp.haltForMisuse(Problem::Divergence, firstLane(warp.liveLanes()),
                                  "arrives at the cluster's barrier a second time, before all others have once",
                                  "Put barrier.cluster.wait between the two.");
    arrived_[rank] |= laneBit(warp.index());
    free_[rank] &= ~laneBit(warp.index());
    warp.block().synchronize({releases ? Synchronization::Kind::PhaseArrival : Synchronization::Kind::RelaxedArrival,
                              key, warp.index(), warp.liveLanes()});
    recheck();
}

void ClusterBarrier::wait(Warp& warp) {
    if (hasLane(free_[warp.block().rank()], warp.index()))
        depart(warp);
    else
        warp.hold({.kind = ThreadWait::Kind::Cluster});
}

void ClusterBarrier::depart(Warp& warp) {
    free_[warp.block().rank()] &= ~laneBit(warp.index());
    warp.block().synchronize({Synchronization::Kind::PhaseSeen, key, warp.index(), warp.liveLanes()});
}

void ClusterBarrier::recheck() {
    if (arrived_ == decltype(arrived_){})
        return;
    if (const ThreadWait counts = progress(); counts.present < counts.needed)
        return;
    free_ = std::exchange(arrived_, {});
    cluster_.blocks().front().synchronize({Synchronization::Kind::PhaseEnd, key});
    for (Block& block : cluster_.blocks())
        for (Warp& warp : block.warps())
            if (warp.release(ThreadWait::Kind::Cluster))
                depart(warp);
}

ThreadWait ClusterBarrier::progress() const {
    ThreadWait wait{.kind = ThreadWait::Kind::Cluster};
    for (Block& block : cluster_.blocks()) {
        for (const Warp& warp : block.warps()) {
            const bool hasArrived = hasLane(arrived_[block.rank()], warp.index());
            wait.present += hasArrived ? 1 : 0;
            wait.needed += hasArrived || warp.liveLanes() != 0 ? 1 : 0;
        }
    }
    return wait;
}

} // namespace warpdesk::emulator

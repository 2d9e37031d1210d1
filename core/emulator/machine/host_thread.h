#pragma once

#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {

using Clusters = std::vector<std::unique_ptr<Cluster>>;

/// Runs blocks of the grid. It holds one cluster at a time, and more only when all that are running wait for global
/// memory to change, as they do at a barrier across the grid.
class HostThread {
public:
    HostThread(Grid& grid, int thread, FindingLog& findings, ObserverFactory addObservers);

    /// Until no block is left or the grid halts.
    void runAll();
    /// Starts a cluster if none is running. False at the end.
    [[nodiscard]] bool prepareRound();
    /// Gives each running warp a turn.
    void runRound();

    [[nodiscard]] const Clusters& running() const { return running_; }
    /// Between rounds. The copies have no observers.
    [[nodiscard]] Clusters copyRunning() const;
    void resumeFrom(const Clusters& copies);
    void removeObservers();
    /// From now on a block starts with zeros in its registers, so that all of its state repeats with the run.
    void clearRegistersAtStart() { clearsRegisters_ = true; }

private:
    Cluster& addCluster();
    bool startCluster();
    [[nodiscard]] bool allAre(bool (StallWatch::*condition)() const) const;
    void resolveStall(quint64 epoch);

    Grid& grid_;
    int thread_;
    FindingLog& findings_;
    ObserverFactory addObservers_;
    std::size_t limit_;
    Clusters running_;
    std::unique_ptr<Cluster> spare_;
    quint64 stalledRounds_ = 0;
    bool clearsRegisters_ = false;
};

} // namespace warpdesk::emulator

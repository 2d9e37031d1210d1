#include "core/emulator/machine/host_thread.h"

#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/deadlock.h"

#include <algorithm>
#include <thread>

namespace warpdesk::emulator {
namespace {

// What the largest GPUs hold at once.
constexpr qint64 maxResidentThreads = qint64{160} * 2048;
constexpr qint64 maxResidentBlocks = qint64{160} * 32;
constexpr qint64 maxResidentBytes = qint64{1} << 30;

constexpr quint64 roundsPerYield = 4096;

/// One host thread's share of the clusters that may run at once.
std::size_t residentLimit(const Grid& grid, int thread) {
    const Routine& kernel = grid.program().routines.front();
    const auto threads = static_cast<qint64>(alignedUp(grid.execution().block.volume(), warpLanes));
    // The checkers' records are several times as large as the shared memory that they watch.
    const qint64 bytes = threads * (256 + 8 * qint64{kernel.registers} + 2 * qint64{kernel.frameBytes}) +
                         static_cast<qint64>(grid.memory().sharedBytes()) * 10;
    const qint64 blocks = std::min({maxResidentBlocks, maxResidentThreads / threads, maxResidentBytes / bytes});
    return std::max<qint64>(((blocks / grid.clusterSize().volume()) + thread) / grid.threads(), 1);
}

class HostThread {
public:
    HostThread(Grid& grid, int thread, FindingLog& findings, const ObserverFactory& addObservers)
        : grid_(grid), thread_(thread), findings_(findings), addObservers_(addObservers) {}

    void run() {
        while (!grid_.isHalted() && (!running_.empty() || startCluster())) {
            const quint64 epoch = grid_.epoch();
            for (auto& cluster : running_) {
                cluster->runRound();
                if (cluster->isFinished()) {
                    cluster->flushOutput();
                    grid_.noteFinishedCluster();
                    spare_ = std::move(cluster);
                }
            }
            std::erase(running_, nullptr);
            if (!running_.empty() && allAre(&StallWatch::isWaiting))
                resolveStall(epoch);
        }
        for (const auto& cluster : running_)
            cluster->flushOutput();
        grid_.retire(thread_);
    }

private:
    bool startCluster() {
        const auto number = grid_.claimCluster();
        if (!number)
            return false;
        running_.push_back(spare_ ? std::move(spare_) : std::make_unique<Cluster>(grid_, findings_, addObservers_));
        running_.back()->start(*number);
        return true;
    }

    [[nodiscard]] bool allAre(bool (StallWatch::*condition)() const) const {
        return std::ranges::all_of(running_, [&](const auto& cluster) { return (cluster->stallWatch().*condition)(); });
    }

    void resolveStall(quint64 epoch) {
        const std::size_t room = limit_ - running_.size();
        const bool wantsMore = room > 0 && std::ranges::any_of(running_, &Cluster::pollsGlobalMemory);
        switch (grid_.judge(thread_, {epoch, allAre(&StallWatch::isStuck), wantsMore})) {
        case Grid::Verdict::KeepWaiting:
            // On a busy machine a yield costs a time slice, and a round of polls next to nothing.
            if (++stalledRounds_ % roundsPerYield == 0)
                std::this_thread::yield();
            return;
        case Grid::Verdict::Deadlock: return reportDeadlock(*running_.front());
        case Grid::Verdict::StartMore:
            for (std::size_t more = std::min(room, running_.size()); more > 0 && !grid_.isHalted() && startCluster();)
                --more;
        }
    }

    Grid& grid_;
    int thread_;
    FindingLog& findings_;
    const ObserverFactory& addObservers_;
    std::size_t limit_ = residentLimit(grid_, thread_);
    std::vector<std::unique_ptr<Cluster>> running_;
    std::unique_ptr<Cluster> spare_;
    quint64 stalledRounds_ = 0;
};

} // namespace

void runBlocks(Grid& grid, int thread, FindingLog& findings, const ObserverFactory& addObservers) {
    HostThread(grid, thread, findings, addObservers).run();
}

} // namespace warpdesk::emulator

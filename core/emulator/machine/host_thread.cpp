#include "core/emulator/machine/host_thread.h"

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

} // namespace

HostThread::HostThread(Grid& grid, int thread, FindingLog& findings, ObserverFactory addObservers)
    : grid_(grid), thread_(thread), findings_(findings), addObservers_(std::move(addObservers)),
      limit_(residentLimit(grid, thread)) {}

void HostThread::runAll() {
    while (prepareRound())
        runRound();
    for (const auto& cluster : running_)
        cluster->flushOutput();
    grid_.retire(thread_);
}

bool HostThread::prepareRound() {
    return !grid_.isHalted() && (!running_.empty() || startCluster());
}

void HostThread::runRound() {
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

Clusters HostThread::copyRunning() const {
    Clusters copies;
    for (const auto& cluster : running_)
        copies.emplace_back(std::make_unique<Cluster>(grid_, findings_, [](Cluster&) {}))->takeStateOf(*cluster);
    return copies;
}

void HostThread::resumeFrom(const Clusters& copies) {
    for (; running_.size() > copies.size(); running_.pop_back())
        spare_ = std::move(running_.back());
    for (std::size_t index = 0; index < copies.size(); ++index)
        (index < running_.size() ? *running_[index] : addCluster()).takeStateOf(*copies[index]);
}

void HostThread::removeObservers() {
    const auto clear = [](const std::unique_ptr<Cluster>& cluster) {
        if (cluster != nullptr)
            for (Block& block : cluster->blocks())
                block.setObservers({});
    };
    std::ranges::for_each(running_, clear);
    clear(spare_);
}

Cluster& HostThread::addCluster() {
    return *running_.emplace_back(spare_ ? std::move(spare_)
                                         : std::make_unique<Cluster>(grid_, findings_, addObservers_));
}

bool HostThread::startCluster() {
    const auto number = grid_.claimCluster();
    if (!number)
        return false;
    Cluster& cluster = addCluster();
    if (clearsRegisters_)
        for (Block& block : cluster.blocks())
            std::ranges::for_each(block.warps(), &Warp::clearRegisters);
    cluster.start(*number);
    return true;
}

bool HostThread::allAre(bool (StallWatch::*condition)() const) const {
    return std::ranges::all_of(running_, [&](const auto& cluster) { return (cluster->stallWatch().*condition)(); });
}

void HostThread::resolveStall(quint64 epoch) {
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

} // namespace warpdesk::emulator

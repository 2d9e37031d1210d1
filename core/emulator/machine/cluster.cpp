#include "core/emulator/machine/cluster.h"

#include "core/emulator/machine/deadlock.h"

#include <QHash>

#include <algorithm>

namespace warpdesk::emulator {

Cluster::Cluster(Grid& grid, FindingLog& findings, const ObserverFactory& addObservers)
    : grid_(grid), size_(static_cast<int>(grid.clusterSize().volume())),
      bytesPerBlock_(static_cast<quint32>(std::max(grid.memory().sharedBytes(), bankRowBytes)) +
                     (grid.program().usesTensorMemory ? tensorMemoryBytes : 0)),
      memory_(std::size_t{bytesPerBlock_} * size_) {
    for (int rank = 0; rank < size_; ++rank)
        blocks_.emplace_back(*this, rank, findings);
    addObservers(*this);
}

void Cluster::start(qint64 number) {
    std::ranges::fill(memory_, std::byte{});
    mbarriers_.reset();
    barrier_.reset();
    watch_.reset();
    for (Block& block : blocks_)
        block.start(number);
}

void Cluster::takeStateOf(const Cluster& other) {
    std::ranges::copy(other.memory_, memory_.begin());
    for (std::size_t rank = 0; rank < blocks_.size(); ++rank)
        blocks_[rank].takeStateOf(other.blocks_[rank]);
    mbarriers_.takeStateOf(other.mbarriers_);
    barrier_.takeStateOf(other.barrier_);
    watch_ = other.watch_;
    seenEpoch_ = other.seenEpoch_;
}

void Cluster::runRound() {
    if (const quint64 epoch = grid_.epoch(); epoch != std::exchange(seenEpoch_, epoch))
        watch_.reset();
    Block::Round round;
    for (Block& block : blocks_)
        block.runRound(round);
    if (grid_.isHalted())
        return;
    if (!round.hasLooped && !round.hasWorked)
        return reportDeadlock(*this);
    if (round.wroteGlobal) {
        grid_.noteGlobalWrite();
        return watch_.reset();
    }
    watch_.observeWait(!round.hasWorked, round.clock);
    if (round.hasLooped)
        watch_.observe([&] { return fingerprint(); });
}

bool Cluster::isFinished() const {
    return std::ranges::all_of(blocks_, &Block::isFinished);
}

bool Cluster::pollsGlobalMemory() const {
    return std::ranges::any_of(blocks_, &Block::pollsGlobalMemory);
}

void Cluster::flushOutput() {
    std::ranges::for_each(blocks_, &Block::flushOutput);
}

std::size_t Cluster::fingerprint() const {
    std::size_t seed = qHashBits(memory_.data(), memory_.size());
    for (const Block& block : blocks_)
        seed = block.fingerprint(seed);
    return seed;
}

} // namespace warpdesk::emulator

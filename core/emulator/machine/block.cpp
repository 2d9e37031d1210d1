#include "core/emulator/machine/block.h"

#include "core/emulator/machine/cluster.h"

#include <QHash>

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr qint64 maxFaultsPerBlock = qint64{1} << 24;

std::array<qint64, 3> extentsOf(const Dim3& size) {
    return {size.x, size.y, size.z};
}

} // namespace

Block::Block(Cluster& cluster, int rank, FindingLog& findings)
    : cluster_(cluster), grid_(cluster.grid()), rank_(rank), findings_(findings),
      shared_(cluster.memory().subspan(std::size_t{cluster.bytesPerBlock()} * rank, grid_.memory().sharedBytes())) {
    const Execution& execution = grid_.execution();
    setRegisters(BlockRegister::Size, extentsOf(execution.block));
    setRegisters(BlockRegister::GridSize, extentsOf(execution.grid));
    setRegisters(BlockRegister::ClusterCount, extentsOf(grid_.clusters()));
    setRegisters(BlockRegister::ClusterSize, extentsOf(grid_.clusterSize()));
    setRegisters(BlockRegister::IndexInCluster, coordinatesOf(rank, grid_.clusterSize()));
    registers_[BlockRegister::Rank].fill(rank);
    registers_[BlockRegister::Ranks].fill(cluster.size());
    registers_[BlockRegister::HasExplicitCluster].fill(execution.cluster ? 1 : 0);
    registers_[BlockRegister::SharedBase].fill(rank * windowBytes);
    registers_[BlockRegister::DynamicSharedBytes].fill(execution.dynamicSharedBytes);
    registers_[BlockRegister::GridBarrierHigh].fill(grid_.barrierAddress() >> 32);
    registers_[BlockRegister::GridBarrierLow].fill(grid_.barrierAddress());
    const int warps = static_cast<int>((execution.block.volume() + warpLanes - 1) / warpLanes);
    warps_.reserve(warps);
    for (int index = 0; index < warps; ++index)
        warps_.emplace_back(*this, index);
}

void Block::setRegisters(int first, const std::array<qint64, 3>& values) {
    for (std::size_t axis = 0; axis < values.size(); ++axis)
        registers_[first + axis].fill(values[axis]);
}

void Block::setObservers(Observers observers) {
    observers_ = std::move(observers);
    stepObservers_.clear();
    for (const std::unique_ptr<Observer>& observer : observers_)
        if (observer->wantsSteps())
            stepObservers_.push_back(observer.get());
}

void Block::start(qint64 clusterNumber) {
    const auto index = grid_.blockIndexOf(clusterNumber, rank_);
    const Dim3& size = grid_.execution().grid;
    number_ = (((index[2] * size.y) + index[1]) * size.x) + index[0];
    setRegisters(BlockRegister::Index, index);
    setRegisters(BlockRegister::ClusterIndex, coordinatesOf(clusterNumber, grid_.clusters()));
    liveWarps_ = static_cast<int>(warps_.size());
    barriers_.reset();
    warpgroups_.reset();
    tensorMemory_.reset();
    tell(&Observer::onStart);
    clock_ = 0;
    faults_ = 0;
    pollsGlobal_ = hasReadFlag_ = false;
    // Clearing large local arrays takes long.
    for (Warp& warp : warps_)
        if (!grid_.isHalted())
            warp.start();
}

void Block::takeStateOf(const Block& other) {
    const auto stateOf = [](auto& block) {
        return std::tie(block.registers_, block.number_, block.liveWarps_, block.clock_, block.lastReading_,
                        block.faults_, block.wroteGlobal_, block.pollsGlobal_, block.hasReadFlag_);
    };
    stateOf(*this) = stateOf(other);
    for (std::size_t index = 0; index < warps_.size(); ++index)
        warps_[index].takeStateOf(other.warps_[index]);
    barriers_.takeStateOf(other.barriers_);
    warpgroups_.takeStateOf(other.warpgroups_);
    tensorMemory_.takeStateOf(other.tensorMemory_);
}

void Block::runRound(Round& round) {
    for (Warp& warp : warps_) {
        if (grid_.isHalted())
            return;
        const Warp::Turn turn = warp.takeTurn();
        round.hasLooped |= turn == Warp::Turn::Looped || turn == Warp::Turn::Polled;
        round.hasWorked |= turn == Warp::Turn::Looped || turn == Warp::Turn::Ran;
    }
    round.wroteGlobal |= std::exchange(wroteGlobal_, false);
    round.clock = std::max(round.clock, clock_);
}

std::size_t Block::fingerprint(std::size_t seed) const {
    seed = qHash(lastReading_, seed);
    for (const Warp& warp : warps_)
        seed = warp.fingerprint(seed);
    return seed;
}

Finding* Block::report(const FindingLog::Site& site, Fault kind, int thread, bool isWithinWarp) {
    Finding* finding = findings_.add(site, number_, isWithinWarp);
    if (finding) {
        finding->kind = kind;
        finding->thread = thread;
        finding->block = finding->otherBlock = number_;
        finding->blockSize = grid_.execution().block;
        finding->gridSize = grid_.execution().grid;
    }
    return finding;
}

quint64 Block::allocateOnHeap(quint64 bytes) {
    const quint64 address = grid().memory().addressSpace().heap()->allocate(bytes);
    if (address != 0)
        tell(&Observer::onHeapAllocation, address, bytes);
    return address;
}

void Block::print(QByteArrayView text) {
    output_.append(text.first(grid_.reserveOutput(text.size())));
}

void Block::flushOutput() {
    if (!output_.isEmpty())
        grid_.addOutput(number_, std::exchange(output_, {}));
}

void Block::noteWarpExit() {
    if (--liveWarps_ > 0)
        barriers_.recheck();
    warpgroups_.noteWarpExit();
    cluster_.barrier().recheck();
    if (!isFinished())
        return;
    tensorMemory_.reportLeaks();
    tell(&Observer::onFinish);
}

void Block::noteFault() {
    if (++faults_ == maxFaultsPerBlock)
        grid_.halt();
}

} // namespace warpdesk::emulator

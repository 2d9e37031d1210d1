#include "core/emulator/machine/grid.h"

#include <algorithm>

namespace warpdesk::emulator {

quint64 placeGridBarrier(AddressSpace& memory, const Program& program) {
    const Region* barrier =
        program.usesGridBarrier ? memory.place(Space::Global, {.bytes = 64, .name = "the grid's barrier"}) : nullptr;
    return barrier ? barrier->base : 0;
}

Grid::Grid(const AddressSpace& memory, const Program& program, const Execution& execution, quint64 barrierAddress,
           int threads, qint64 maxOutputBytes)
    : program_(program), execution_(execution), memory_(memory, program, execution), barrierAddress_(barrierAddress),
      clusterSize_(execution.cluster.value_or(Dim3())), clusters_(execution.clusters()),
      clusterCount_(clusters_.volume()), maxOutputBytes_(maxOutputBytes), stalls_(threads, Stall()) {}

std::array<qint64, 3> Grid::blockIndexOf(qint64 cluster, int rank) const {
    const auto [x, y, z] = coordinatesOf(cluster, clusters_);
    const auto within = coordinatesOf(rank, clusterSize_);
    return {(x * clusterSize_.x) + within[0], (y * clusterSize_.y) + within[1], (z * clusterSize_.z) + within[2]};
}

std::optional<qint64> Grid::claimCluster() {
    const qint64 number = started_.fetch_add(1, std::memory_order_relaxed);
    return number < clusterCount_ ? std::optional(number) : std::nullopt;
}

void Grid::restore(const State& state) {
    isHalted_ = false;
    started_ = state.started;
    finished_ = state.finished;
    epoch_ = state.epoch;
    std::ranges::fill(stalls_, Stall());
}

Grid::Verdict Grid::judge(int thread, const Stall& stall) {
    const std::scoped_lock lock(mutex_);
    stalls_[thread] = stall;
    const auto holdsForAll = [&](const auto& condition) {
        return std::ranges::all_of(stalls_, [&](const auto& other) { return !other || condition(*other); });
    };
    if (!holdsForAll([&](const Stall& other) { return other.epoch == epoch_; }))
        return Verdict::KeepWaiting;
    const bool hasMore = started_ < clusterCount_;
    if (hasMore && stall.wantsMore) {
        ++epoch_;
        return Verdict::StartMore;
    }
    const bool isHopeless =
        holdsForAll([&](const Stall& other) { return other.isStuck && !(hasMore && other.wantsMore); });
    // One host thread reports it.
    return isHopeless && !isHalted_.exchange(true) ? Verdict::Deadlock : Verdict::KeepWaiting;
}

void Grid::retire(int thread) {
    const std::scoped_lock lock(mutex_);
    stalls_[thread].reset();
}

void Grid::noteNeedOfShared(qint64 bytes) {
    for (qint64 known = neededSharedBytes_; known < bytes && !neededSharedBytes_.compare_exchange_weak(known, bytes);) {
    }
}

qint64 Grid::reserveOutput(qint64 bytes) {
    return std::clamp<qint64>(maxOutputBytes_ - printed_.fetch_add(bytes), 0, bytes);
}

void Grid::addOutput(qint64 block, QByteArray text) {
    const std::scoped_lock lock(mutex_);
    output_.emplace_back(block, std::move(text));
}

QByteArray Grid::takeOutput() {
    std::ranges::sort(output_, {}, [](const auto& part) { return part.first; });
    QByteArray output;
    for (const auto& [block, text] : std::exchange(output_, {}))
        output += text;
    if (printed_ > maxOutputBytes_)
        output += fill("\n[The kernel printed %1. Only %2 are kept.]\n", byteSize(printed_), byteSize(maxOutputBytes_))
                      .toUtf8();
    return output;
}

} // namespace warpdesk::emulator

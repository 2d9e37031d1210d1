#include "core/emulator/machine/async_copies.h"

#include "core/emulator/machine/block.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr std::size_t maxCopiesInFlight = 1024;

} // namespace

void AsyncCopies::issue(Warp& warp, int lane, Copy copy) {
    lanes_.resize(warpLanes);
    if (lanes_[lane].copies.size() == maxCopiesInFlight)
        wait(warp, laneBit(lane), -1);
    copy.group = lanes_[lane].openGroup;
    lanes_[lane].copies.push_back(copy);
    // It may land at any time from now on.
    if (RaceChecker* races = warp.block().races())
        races->write(warp, lane, copy.destination, copy.bytes, nullptr);
    TrackedMemory& memory = warp.memoryIn(Space::Shared);
    memory.forget(memory.offsetOf(copy.destination), copy.bytes);
}

void AsyncCopies::commit(LaneMask lanes) {
    lanes_.resize(warpLanes);
    forEachLane(lanes, [&](int lane) { ++lanes_[lane].openGroup; });
}

void AsyncCopies::wait(Warp& warp, LaneMask lanes, qint64 pendingGroups) {
    RaceChecker* races = warp.block().races();
    forEachLane(lanes_.empty() ? 0 : lanes, [&](int lane) {
        auto& [copies, openGroup] = lanes_[lane];
        const auto pending = std::ranges::lower_bound(copies, openGroup - pendingGroups, {}, &Copy::group);
        for (const Copy& copy : std::span(copies.begin(), pending)) {
            if (races) {
                races->write(warp, lane, copy.destination, copy.bytes, nullptr);
                for (int word = 0; word < copy.bytes; word += 4)
                    warp.memoryIn(Space::Shared).markWritten(copy.destination + word, 4);
            }
            std::memcpy(copy.destination, copy.data.data(), copy.bytes);
        }
        copies.erase(copies.begin(), pending);
    });
}

} // namespace warpdesk::emulator

#include "core/emulator/program/device_heap.h"

#include "core/emulator/program/lanes.h"

#include <algorithm>

namespace warpdesk::emulator {

quint64 DeviceHeap::allocate(quint64 bytes) {
    constexpr quint64 alignment = 16;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(ranges_.free, [bytes](const auto& gap) { return gap.second >= bytes; });
    if (found == ranges_.free.end())
        return 0;
    const auto [address, room] = *found;
    const quint64 taken = std::min(room, alignedUp(std::max<quint64>(bytes, 1), alignment));
    ranges_.free.erase(found);
    if (taken < room)
        ranges_.free.emplace(address + taken, room - taken);
    ranges_.used.emplace(address, taken);
    return address;
}

bool DeviceHeap::release(quint64 address) {
    const std::scoped_lock lock(mutex_);
    auto block = ranges_.used.extract(address);
    if (!block)
        return false;
    const auto gap = ranges_.free.insert(std::move(block)).position;
    if (const auto next = ranges_.free.extract(gap->first + gap->second))
        gap->second += next.mapped();
    if (gap != ranges_.free.begin() && std::prev(gap)->first + std::prev(gap)->second == gap->first) {
        std::prev(gap)->second += gap->second;
        ranges_.free.erase(gap);
    }
    return true;
}

} // namespace warpdesk::emulator

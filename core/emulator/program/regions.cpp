#include "core/emulator/program/regions.h"

#include "core/emulator/program/lanes.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

struct Placement {
    quint64 first = 0;
    quint64 gap = 0;
    quint64 limit = 0;
    quint64 roomyEnd = limit / 2; ///< From there on, regions are packed tightly.
    quint64 alignment = 1024;

    [[nodiscard]] quint64 baseAfter(quint64 end) const {
        return std::max(first, alignedUp(end + (end < roomyEnd ? gap : alignment), alignment));
    }
};

Placement placementIn(Space space, int addressBits) {
    if (space != Space::Global)
        return {.first = 0x10000, .gap = 0x10000, .limit = windowBytes};
    if (addressBits == 32)
        return {.first = 0x2000'0000, .gap = 0x100'0000, .limit = 0xffff'0000};
    // No 32-bit index crosses this gap, and an address cut to 32 bits lies in no window.
    return {.first = 0x100'4000'0000, .gap = quint64{1} << 40, .limit = quint64{1} << 62};
}

Region* placeBy(const Placement& placement, Regions& regions, Region region, quint64 skew) {
    const auto baseBefore = [&](Regions::iterator next) {
        return (next == regions.begin() ? placement.first : placement.baseAfter(next[-1].base + next[-1].bytes)) + skew;
    };
    if (region.bytes > placement.limit)
        return nullptr;
    const auto last = std::ranges::lower_bound(regions, placement.limit, {}, &Region::base);
    // Released addresses are used again only when they run short, so that a stale pointer is seen as one.
    auto next = baseBefore(last) + region.bytes <= placement.roomyEnd ? last : regions.begin();
    while (next != last && placement.baseAfter(baseBefore(next) + region.bytes) > next->base)
        ++next;
    region.base = baseBefore(next);
    return region.base + region.bytes > placement.limit ? nullptr : &*regions.insert(next, std::move(region));
}

} // namespace

const char* nameOf(Space space) {
    constexpr std::array names{"shared", "local", "constant", "parameter", "global", "generic", "shared"};
    return names[static_cast<std::size_t>(space)];
}

const Region* Regions::find(quint64 address) const {
    const auto after = std::ranges::upper_bound(*this, address, {}, &Region::base);
    return after != begin() && address - after[-1].base < after[-1].bytes ? &after[-1] : nullptr;
}

const Region* Regions::nearest(quint64 address) const {
    const auto distance = [&](const Region& region) {
        return address < region.base ? region.base - address : address - std::min(address, region.base + region.bytes);
    };
    return empty() ? nullptr : &*std::ranges::min_element(*this, {}, distance);
}

Region* Regions::place(Space space, int addressBits, Region region, quint64 skew) {
    return placeBy(placementIn(space, addressBits), *this, std::move(region), skew);
}

Region* Regions::placeAmongHost(Region region) {
    // Linux puts a program from 0x5555'5555'4000 on.
    constexpr Placement unusedByHost{0x1100'4000'0000, quint64{1} << 34, 0x5400'0000'0000, 0x5000'0000'0000, 4096};
    return placeBy(unusedByHost, *this, std::move(region), 0);
}

Region* Regions::placeAtBase(Region region) {
    const auto next = std::ranges::lower_bound(*this, region.base, {}, &Region::base);
    const bool isFree = (next == end() || (next->base > region.base && next->base - region.base >= region.bytes)) &&
                        (next == begin() || region.base - next[-1].base >= next[-1].bytes);
    const bool isGlobal = region.base >= windowOf(Space::Shared) + clusterWindowBytes && region.base < quint64{1} << 62;
    return isFree && isGlobal ? &*insert(next, std::move(region)) : nullptr;
}

} // namespace warpdesk::emulator

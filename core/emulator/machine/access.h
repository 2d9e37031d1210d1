#pragma once

#include "core/emulator/machine/block.h"
#include "core/emulator/machine/extent.h"

namespace warpdesk::emulator {

/// Where each lane's part of one memory instruction lies. Making one checks bounds and alignment: a lane that fails is
/// reported and is in no space, and its place is scratch memory that holds zeros. The block's observers are then told,
/// so it is made before memory is touched.
struct Access {
    enum class Kind : quint8 {
        Load,       ///< Into the instruction's results.
        Print,      ///< The driver's functions read an argument.
        CopySource, ///< Of an asynchronous copy.
        // The rest need memory that can be written.
        Store,         ///< Of the instruction's values.
        Update,        ///< An atomic that combines them with what is there.
        Exchange,      ///< One that replaces it.
        Output,        ///< The driver's functions write a result.
        CopyStart,     ///< An asynchronous copy may land here at any time from now on.
        CopyEnd,       ///< It lands.
        CopyEndUnseen, ///< It lands, but no thread has waited for it.
        MbarrierInit,
        MbarrierUse
    };
    static constexpr int maxBytes = 32;

    /// `bytes` is a power of two, and the alignment too.
    Access(Warp& warp, const Address& address, Kind kind, int bytes, LaneMask lanes)
        : Access(warp, address, kind, bytes, bytes, lanes) {}
    /// For a part of an aligned unit: only the first `usedBytes` of each lane must be in bounds.
    Access(Warp& warp, const Address& address, Kind kind, int bytes, int usedBytes, LaneMask lanes);
    /// For addresses that are in no register.
    Access(Warp& warp, const Lanes& addresses, Space space, Kind kind, int bytes, LaneMask lanes);
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

    [[nodiscard]] LaneMask in(Space space) const { return bySpace_[static_cast<std::size_t>(space)]; }
    [[nodiscard]] bool writes() const { return kind >= Kind::Store; }

    Lanes addresses; ///< As the instruction gives them.
    alignas(64) std::array<std::byte*, warpLanes> host;
    LaneMask lanes;
    int bytes;
    Kind kind;

private:
    void placeByRegion(Warp& warp, Space addressSpace, int usedBytes);

    std::array<LaneMask, 5> bySpace_{};
    alignas(16) std::array<std::byte, maxBytes> scratch_;
};

// Nearly always, all 32 addresses are aligned and in the first one's region, and one test settles that. It is inline so
// that a load or a store is one function, compiled for the widest vectors that the processor has.
inline Access::Access(Warp& warp, const Address& address, Kind kind, int bytes, int usedBytes, LaneMask lanes)
    : lanes(lanes), bytes(bytes), kind(kind) {
    const Lanes& bases = warp.read(address.base);
    const quint64 offset = address.offset + (address.isInFrame ? warp.strand().frame.localBegin : 0);
    const quint64 mask = address.mask;
    const quint64 first = (bases[firstLane(lanes) % warpLanes] + offset) & mask;
    const Extent& extent = warp.recentExtentAt(address.space, first);
    const quint64 start = extent.base;
    const auto hostStart = reinterpret_cast<quintptr>(extent.host);
    const quint64 last = extent.bytes - usedBytes;
    const quint64 misalignment = bytes - 1;
    // The sign bit tells of a flaw, since SSE2 cannot compare 64 bits.
    quint64 flaws = last;
#pragma GCC ivdep
    for (int lane = 0; lane < warpLanes; ++lane) {
        const quint64 at = (bases[lane] + offset) & mask;
        addresses[lane] = at;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): adding to the pointer is undefined for a lane that is outside.
        host[lane] = reinterpret_cast<std::byte*>(hostStart + (at - start));
        flaws |= (at - start) | (last - (at - start)) | (0 - (at & misalignment));
    }
    if (flaws >> 63 == 0 && !(writes() && isReadOnly(extent.space))) [[likely]] {
        bySpace_[static_cast<std::size_t>(extent.space)] = lanes;
        if (const std::size_t stride = extent.laneStride; stride != 0)
            for (int lane = 0; lane < warpLanes; ++lane)
                host[lane] += stride * lane;
    } else {
        placeByRegion(warp, address.space, usedBytes);
    }
    warp.block().tell(&Observer::onAccess, warp, *this);
}

/// The lanes whose addresses lie in the region, whether they take part or not.
[[nodiscard]] LaneMask lanesWithin(const Access& access, const Region& region);

struct BadAccess {
    int lane = 0;
    bool isWrite = false;
    int bytes = 0;
    int alignment = 0;
    Space space = Space::Global;
    quint64 address = 0; ///< Within that space.
    bool startsInside = false;
};
void reportBadAccess(Warp& warp, const BadAccess& fault);

/// An address within its space, in terms of the nearest region. Where the region's own elements are not known, an index
/// counts `accessedBytes` each, and with 0 there is none.
[[nodiscard]] VariablePlace placeOf(Warp& warp, Space space, quint64 address, int accessedBytes);
/// The same for an offset in the cluster's memory.
[[nodiscard]] VariablePlace placeInCluster(Warp& warp, quint64 offset, int accessedBytes);
/// The shared address, with its block's rank, of such an offset.
[[nodiscard]] quint64 clusterAddressAt(Warp& warp, quint64 offset);

} // namespace warpdesk::emulator

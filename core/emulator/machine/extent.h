#pragma once

#include "core/emulator/program/program.h"

namespace warpdesk::emulator {

class Block;

/// The region that an address is in, as a warp's current strand sees it. It has no bytes where there is none.
struct Extent {
    quint64 base = 0; ///< Generic if the address was.
    quint64 bytes = 0;
    std::byte* host = nullptr;
    quint32 laneStride = 0; ///< In local memory, each lane has its own copy.
    Space space = Space::Local;
    Space addressSpace = Space::Local; ///< That of the address: the same, or one that leads to it.

    [[nodiscard]] bool holds(quint64 address) const { return address - base < bytes; }
};

[[nodiscard]] Extent extentAt(Warp& warp, Space addressSpace, quint64 address);
/// The block that a shared address leads to, by the rank in it; null for none.
[[nodiscard]] Block* ownerOfShared(Warp& warp, Space addressSpace, quint64 address);

} // namespace warpdesk::emulator

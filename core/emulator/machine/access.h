#pragma once

#include "core/emulator/checks/taint.h"
#include "core/emulator/decode/opcode.h"

namespace warpdesk::emulator {

/// Where each lane's part of one memory instruction lies. Making one checks bounds and alignment: a lane that fails is
/// reported and is in no space, and its place is scratch memory that holds zeros.
struct Access {
    enum class Kind : quint8 { Read, Write };
    static constexpr int maxBytes = 32;

    /// `bytes` is a power of two, and the alignment too.
    Access(Warp& warp, const Address& address, Kind kind, int bytes, LaneMask lanes);
    /// For a part of an aligned unit: only the first `usedBytes` of each lane must be in bounds.
    Access(Warp& warp, const Address& address, Kind kind, int bytes, int usedBytes, LaneMask lanes);
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

    [[nodiscard]] LaneMask in(Space space) const { return bySpace_[static_cast<std::size_t>(space)]; }
    /// Those whose memory knows what is unwritten.
    [[nodiscard]] LaneMask tracked() const { return in(Space::Shared) | in(Space::Local); }

    Lanes addresses; ///< As the instruction gives them.
    std::array<std::byte*, warpLanes> host;
    LaneMask lanes;
    int bytes;

private:
    std::array<LaneMask, 5> bySpace_{};
    alignas(16) std::array<std::byte, maxBytes> scratch_{};
};

/// "shared address 0x10004, byte 4 of variable tile (128 bytes)". The address counts within its space.
[[nodiscard]] QString describePlace(Warp& warp, Space space, quint64 address);

} // namespace warpdesk::emulator

#pragma once

#include <QtGlobal>

namespace warpdesk::emulator {

/// How copies and tensor cores permute the pieces of 16 bytes in a row of shared memory. It goes by the address, not by
/// the place in a tile.
struct Swizzle {
    static constexpr quint32 pieceBytes = 16;

    quint32 span = pieceBytes; ///< The bytes of a row.
    quint32 atom = pieceBytes; ///< Those that stay together.
    quint32 firstLine = 0;     ///< The line of 128 bytes at which the pattern starts.

    [[nodiscard]] bool isNone() const { return span == pieceBytes; }
    [[nodiscard]] quint32 operator()(quint32 address) const {
        return address ^ (((address / 128) - firstLine) * atom & (span - 1));
    }
};

} // namespace warpdesk::emulator

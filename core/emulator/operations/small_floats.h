#pragma once

#include "core/emulator/operations/opcode.h"

/// The formats of 4 and 6 bits, which have neither infinity nor NaN, and those of scales, which have no sign.
namespace warpdesk::emulator::operations {

[[nodiscard]] constexpr bool isSmallFloat(Type type) {
    return type >= Type::E2m1 && type <= Type::Ue4m3;
}

/// From the lowest bits.
[[nodiscard]] double widenSmallFloat(Type type, quint64 bits);

/// `cvt` to or from pairs of them.
[[nodiscard]] Decoded decodeSmallFloatConversion(Opcode& opcode);

} // namespace warpdesk::emulator::operations

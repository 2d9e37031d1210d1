#pragma once

#include "core/emulator/operations/opcode.h"

/// One decoder for each family of instructions. operation.cpp says which names lead to which, with how many types.
namespace warpdesk::emulator::operations {

[[nodiscard]] Decoded decodeIntegerArithmetic(Opcode& opcode);
/// add.cc, sub.cc and mad.cc, once .cc is taken; and addc, subc and madc.
[[nodiscard]] Decoded decodeCarry(Opcode& opcode, bool writesCarry);
[[nodiscard]] Decoded decodeDotProduct(Opcode& opcode);

[[nodiscard]] Decoded decodeLogic(Opcode& opcode);
[[nodiscard]] Decoded decodeShift(Opcode& opcode);
[[nodiscard]] Decoded decodePermute(Opcode& opcode);
[[nodiscard]] Decoded decodeBitField(Opcode& opcode);

[[nodiscard]] Decoded decodeComparison(Opcode& opcode);
[[nodiscard]] Decoded decodeSelection(Opcode& opcode);

/// The rounded arithmetic of f32 and f64.
[[nodiscard]] Decoded decodeFloatArithmetic(Opcode& opcode);
[[nodiscard]] Decoded decodeHalfArithmetic(Opcode& opcode);
/// What needs no rounding, for all float types: abs, neg, min, max, copysign and testp.
[[nodiscard]] Decoded decodeFloatExact(Opcode& opcode);
/// Once .approx is taken.
[[nodiscard]] Decoded decodeApproximation(Opcode& opcode);

[[nodiscard]] Decoded decodeIntegerConversion(Opcode& opcode);
[[nodiscard]] Decoded decodeFloatConversion(Opcode& opcode);
/// Once .pack is taken.
[[nodiscard]] Decoded decodePack(Opcode& opcode);

[[nodiscard]] Decoded decodeScalarVideo(Opcode& opcode);
[[nodiscard]] Decoded decodeSimdVideo(Opcode& opcode);

/// mma and wmma.mma.
[[nodiscard]] Decoded decodeMatrixProduct(Opcode& opcode);

} // namespace warpdesk::emulator::operations

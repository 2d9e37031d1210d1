#include "core/emulator/operations/small_floats.h"

#include "core/emulator/operations/conversion.h"
#include "core/emulator/operations/float_format.h"

namespace warpdesk::emulator::operations {
namespace {

constexpr quint64 nanScale = 0xff;
constexpr int scaleBias = 127;

FloatFormat smallFormatOf(Type type) {
    return type == Type::E2m1 ? FloatFormat{2, 1} : type == Type::E2m3 ? FloatFormat{2, 3} : FloatFormat{3, 2};
}

struct SmallConversion {
    Type to = Type::None; ///< The elements.
    Type from = Type::None;
    bool roundsUp = false;
    bool rectifies = false;
    bool staysFinite = false;
};

quint64 narrowToScale(SmallConversion mode, double value) {
    if (std::isnan(value))
        return nanScale;
    const double size = std::clamp(std::abs(value), 0x1p-127, 0x1p128);
    const int exponent = std::ilogb(size);
    const int rounded = exponent + scaleBias + (mode.roundsUp && size != std::ldexp(1.0, exponent) ? 1 : 0);
    return std::min<quint64>(rounded, mode.staysFinite ? nanScale - 1 : nanScale);
}

quint64 narrowToSmall(SmallConversion mode, double value) {
    const FloatFormat format = smallFormatOf(mode.to);
    const quint64 largest = format.signBit() - 1;
    if (std::isnan(value))
        return largest;
    const double size = std::min(std::abs(value), widenSmallFloat(mode.to, largest));
    const int lowestExponent = 1 - static_cast<int>(format.bias());
    const int exponent = size == 0 ? lowestExponent : std::max(std::ilogb(size), lowestExponent);
    const quint64 bits = (static_cast<quint64>(exponent - lowestExponent) << format.fractionBits) +
                         static_cast<quint64>(std::rint(std::ldexp(size, format.fractionBits - exponent)));
    return !std::signbit(value) ? bits : mode.rectifies ? 0 : bits | format.signBit();
}

quint64 convertSmallElement(SmallConversion mode, quint64 bits) {
    if (!isSmallFloat(mode.from)) {
        const double value = formatOf(mode.from).widen(bits);
        return mode.to == Type::Ue8m0 ? narrowToScale(mode, value) : narrowToSmall(mode, value);
    }
    const quint64 wide = formatOf(mode.to).narrow(widenSmallFloat(mode.from, bits));
    return mode.rectifies ? formatOf(mode.to).rectify(wide) : wide;
}

/// Elements of 6 bits take a byte each.
int pairShiftOf(Type element) {
    return bitsOf(element) == 6 ? 8 : bitsOf(element);
}

quint64 convertSmallTwo(SmallConversion mode, quint64 upper, quint64 lower) {
    return convertSmallElement(mode, upper) << pairShiftOf(mode.to) | convertSmallElement(mode, lower);
}

quint64 convertSmallPair(SmallConversion mode, quint64 pair) {
    return convertSmallTwo(mode, pair >> pairShiftOf(mode.from), pair);
}

} // namespace

double widenSmallFloat(Type type, quint64 bits) {
    if (type == Type::Ue4m3)
        return formatOf(Type::E4m3).widen(bits & 0x7f);
    if (type == Type::Ue8m0)
        return (bits & 0xff) == nanScale ? std::numeric_limits<double>::quiet_NaN()
                                         : std::ldexp(1.0, static_cast<int>(bits & 0xff) - scaleBias);
    const FloatFormat format = smallFormatOf(type);
    const auto exponent = static_cast<int>(format.magnitude(bits) >> format.fractionBits);
    const quint64 digits = (bits & lowBits(format.fractionBits)) | quint64{exponent > 0} << format.fractionBits;
    const double size = std::ldexp(static_cast<double>(digits),
                                   std::max(exponent, 1) - static_cast<int>(format.bias()) - format.fractionBits);
    return (bits & format.signBit()) != 0 ? -size : size;
}

Decoded decodeSmallFloatConversion(Opcode& opcode) {
    const Type to = opcode.type(0);
    const Type from = opcode.type(1);
    SmallConversion mode{.to = elementOf(to), .from = elementOf(from)};
    const bool narrows = isSmallFloat(mode.to);
    const bool isScale = mode.to == Type::Ue8m0 || mode.from == Type::Ue8m0;
    mode.roundsUp = narrows && isScale && opcode.take("rp");
    if (!mode.roundsUp && !opcode.take(narrows && isScale ? "rz" : "rn"))
        return {};
    mode.staysFinite = narrows && opcode.take("satfinite");
    mode.rectifies = !isScale && opcode.take("relu");
    const Type wide = narrows ? from : to;
    if (mode.to == to || (!narrows && mode.from == from) || (narrows && !isScale && !mode.staysFinite))
        return {};
    if (narrows && wide == Type::F32)
        return converting(opcode, lanewise<convertSmallTwo>(mode));
    if (wide == Type::Bf16x2 || (wide == Type::F16x2 && !isScale))
        return converting(opcode, lanewise<convertSmallPair>(mode));
    return {};
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/operations/conversion.h"
#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"

namespace warpdesk::emulator::operations {
namespace {

/// Every conversion reads its source into a double, and writes its result from that.
struct FloatConversion {
    Type to = Type::None; ///< The element, of a packed type.
    Type from = Type::None;
    Rounding rounding = Rounding::Nearest;
    bool roundsToInteger = false;
    bool flushes = false;
    bool saturates = false;
    bool rectifies = false;
    bool staysFinite = false;

    bool operator==(const FloatConversion&) const = default;
};

double roundToInteger(double value, Rounding rounding) {
    switch (rounding) {
    case Rounding::TowardZero: return std::trunc(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Up: return std::ceil(value);
    default: return std::rint(value);
    }
}

/// Rounded if the result is an f64, and otherwise still fit to be rounded.
double readInteger(FloatConversion mode, quint64 bits) {
    const qint64 value = extend(bits, static_cast<unsigned>(bitsOf(mode.from)), isSigned(mode.from));
    if (bitsOf(mode.from) < 64)
        return static_cast<double>(value);
    const double upper = static_cast<double>(extend(bits >> 32, 32, isSigned(mode.from))) * 0x1p32;
    const auto lower = static_cast<double>(static_cast<quint32>(bits));
    if (mode.to != Type::F64)
        return stickySum(upper, lower);
    const double sum = upper + lower;
    const double error = lower - (sum - upper);
    const bool goesDown = mode.rounding == Rounding::Down || (mode.rounding == Rounding::TowardZero && sum > 0);
    if (mode.rounding == Rounding::Nearest || error == 0 || (error < 0) != goesDown)
        return sum;
    return std::nextafter(sum, sum + error * 0x1p32);
}

double readNumber(FloatConversion mode, quint64 bits) {
    if (!isFloat(mode.from))
        return readInteger(mode, bits);
    // Against the manual, a GPU does not flush on the way to f16.
    if (mode.from == Type::F32 && mode.flushes && mode.to != Type::F16)
        bits = toLane(withGpuNan(flushed(fromLane<float>(bits))));
    const double value = mode.from == Type::F64 ? fromLane<double>(bits) : formatOf(mode.from).widen(bits);
    return mode.roundsToInteger ? roundToInteger(value, mode.rounding) : value;
}

quint64 writeInteger(FloatConversion mode, double value) {
    const auto width = static_cast<unsigned>(bitsOf(mode.to));
    if (std::isnan(value))
        return mode.from == Type::F64 || width == 64
                   ? toLane(extend(quint64{1} << (width - 1), width, isSigned(mode.to)))
                   : 0;
    const quint64 highest = lowBits(isSigned(mode.to) ? width - 1 : width);
    if (value >= static_cast<double>(highest))
        return highest;
    if (value >= 0)
        return static_cast<quint64>(value);
    return isSigned(mode.to)
               ? toLane(static_cast<qint64>(std::max(value, static_cast<double>(fromLane<qint64>(~highest)))))
               : 0;
}

/// Conversions from or to f64 keep a NaN's sign and payload. cvt.rna cuts the payload short, even to an infinity.
quint64 writeNan(FloatConversion mode, double nan) {
    const FloatFormat format = formatOf(mode.to);
    if (mode.from == Type::F64 || mode.to == Type::F64)
        nan = quieted(nan);
    else if (mode.rounding != Rounding::NearestAway)
        return format.nan();
    return (std::signbit(nan) ? format.signBit() : 0) |
           format.magnitude(f64Format.magnitude(toLane(nan)) >> (52 - format.fractionBits));
}

quint64 writeFloat(FloatConversion mode, double value) {
    const FloatFormat format = formatOf(mode.to);
    quint64 bits = toLane(value);
    if (std::isnan(value))
        bits = writeNan(mode, value);
    else if (mode.to == Type::F32 && mode.flushes)
        bits = format.narrowFlushing(value, mode.rounding);
    else if (mode.to != Type::F64)
        bits = format.narrow(value, mode.rounding);
    if (mode.staysFinite && format.magnitude(bits) >= format.infinity() &&
        (!std::isnan(value) || mode.rounding == Rounding::NearestAway))
        --bits;
    if (mode.saturates)
        bits = format.saturate(bits);
    if (mode.rectifies)
        bits = format.rectify(bits);
    return mode.to == Type::Tf32 ? bits << tf32Padding : bits;
}

quint64 convertNumber(FloatConversion mode, quint64 a) {
    const double value = readNumber(mode, a);
    return isFloat(mode.to) ? writeFloat(mode, value) : writeInteger(mode, value);
}

/// One copy serves all the rare conversions.
[[gnu::noinline]] quint64 convertElement(FloatConversion mode, quint64 a) {
    return convertNumber(mode, a);
}

template <Type to, Type from>
quint64 convertPlainly(quint64 a) {
    return convertNumber({.to = to, .from = from}, a);
}

template <Type to, Type from>
Decoded plainConversion(FloatConversion mode) {
    return mode == FloatConversion{.to = to, .from = from} ? hotLanewise<convertPlainly<to, from>>() : Decoded();
}

quint64 convertTwo(FloatConversion mode, quint64 upper, quint64 lower) {
    return convertElement(mode, upper) << bitsOf(mode.to) | convertElement(mode, lower);
}

quint64 convertPacked(FloatConversion mode, quint64 a) {
    return convertTwo(mode, a >> bitsOf(mode.from), a);
}

template <typename To, typename From>
To convertInHardware(From a) {
    return static_cast<To>(a);
}

quint32 widenBf16(quint16 a) {
    return quint32{a} << 16;
}

/// The conversions that loops are full of, and those that only move bits.
Decoded commonConversion(FloatConversion mode) {
    if (mode.rounding != Rounding::Nearest || mode.saturates)
        return {};
    if (mode.to == mode.from && !isHalf(mode.to) && !mode.roundsToInteger && !mode.flushes)
        return lanewise<convertInHardware<quint64, quint64>>();
    if (mode.to == Type::F32 && mode.from == Type::Bf16 && !mode.flushes)
        return hotLanewise<widenBf16>();
    if (mode.to == Type::F32 && mode.from == Type::S32)
        return hotLanewise<convertInHardware<float, qint32>>();
    if (mode.to == Type::F32 && mode.from == Type::U32)
        return hotLanewise<convertInHardware<float, quint32>>();
    if (mode.to == Type::F64 && mode.from == Type::S32)
        return hotLanewise<convertInHardware<double, qint32>>();
    for (const auto plain : {plainConversion<Type::F32, Type::F16>, plainConversion<Type::F16, Type::F32>,
                             plainConversion<Type::Bf16, Type::F32>, plainConversion<Type::F64, Type::F32>,
                             plainConversion<Type::F32, Type::F64>})
        if (Decoded operation = plain(mode))
            return operation;
    return {};
}

bool isScalarNumber(Type type) {
    return isConvertibleInteger(type) || isOneOf(type, Type::F16, Type::Bf16, Type::F32, Type::F64);
}

Decoded decodeScalarConversion(Opcode& opcode, FloatConversion mode) {
    if (!isFloat(mode.to) || mode.to == mode.from) {
        const std::optional<int> rounding = opcode.takeOneOf({"rni", "rzi", "rmi", "rpi"});
        if (!rounding && !isFloat(mode.to))
            return {};
        mode.roundsToInteger = rounding.has_value();
        mode.rounding = static_cast<Rounding>(rounding.value_or(0));
    } else {
        const std::optional<Rounding> rounding = opcode.takeRounding();
        if (!rounding && (!isFloat(mode.from) || bitsOf(mode.to) < bitsOf(mode.from)))
            return {};
        mode.rounding = rounding.value_or(Rounding::Nearest);
    }
    mode.flushes = (mode.to == Type::F32 || mode.from == Type::F32) && opcode.take("ftz");
    mode.saturates = opcode.take("sat");
    if (isHalf(mode.to) && mode.from == Type::F32) {
        mode.rectifies = opcode.take("relu");
        mode.staysFinite = opcode.take("satfinite");
    }
    return converting(opcode, commonConversion(mode).value_or(lanewise<convertElement>(mode)));
}

} // namespace

Decoded decodeFloatConversion(Opcode& opcode) {
    const Type to = opcode.type(0);
    const Type from = opcode.type(1);
    FloatConversion mode{.to = elementOf(to), .from = elementOf(from)};
    if (isScalarNumber(to) && isScalarNumber(from))
        return decodeScalarConversion(opcode, mode);
    const bool isToFp8 = isOneOf(to, Type::E4m3x2, Type::E5m2x2);
    const bool isFromFp8 = isOneOf(from, Type::E4m3x2, Type::E5m2x2);
    if (to == Type::Tf32 && opcode.take("rna"))
        mode.rounding = Rounding::NearestAway;
    else if (!isToFp8 && !isFromFp8 && opcode.take("rz"))
        mode.rounding = Rounding::TowardZero;
    else if (!opcode.take("rn"))
        return {};
    mode.rectifies = mode.rounding != Rounding::NearestAway && opcode.take("relu");
    mode.staysFinite = !isFromFp8 && opcode.take("satfinite");
    if (isToFp8 && !mode.staysFinite)
        return {};
    if (from == Type::F32 && to == Type::Tf32)
        return converting(opcode, lanewise<convertElement>(mode));
    if (from == Type::F32 && (isToFp8 || isHalf(to)))
        return converting(opcode, lanewise<convertTwo>(mode));
    if ((isOneOf(from, Type::F16x2, Type::Bf16x2) && isToFp8) || (isFromFp8 && to == Type::F16x2))
        return converting(opcode, lanewise<convertPacked>(mode));
    return {};
}

} // namespace warpdesk::emulator::operations

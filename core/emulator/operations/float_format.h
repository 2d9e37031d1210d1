#pragma once

#include "core/emulator/operations/lanewise.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpdesk::emulator::operations {

/// A binary float format. Numbers of the narrower ones are computed as doubles, which hold them exactly.
struct FloatFormat {
    quint8 exponentBits = 0;
    quint8 fractionBits = 0;

    [[nodiscard]] constexpr quint64 bias() const { return lowBits(exponentBits - 1U); }
    [[nodiscard]] constexpr quint64 signBit() const { return quint64{1} << (exponentBits + fractionBits); }
    /// The one NaN that a GPU computes in all formats but f64.
    [[nodiscard]] constexpr quint64 nan() const { return signBit() - 1; }
    /// e4m3 has no infinity, and its numbers go on up to its NaN.
    [[nodiscard]] constexpr quint64 infinity() const {
        return exponentBits == 4 ? nan() : lowBits(exponentBits) << fractionBits;
    }
    [[nodiscard]] constexpr quint64 one() const { return bias() << fractionBits; }
    [[nodiscard]] constexpr quint64 magnitude(quint64 bits) const { return bits & nan(); }
    [[nodiscard]] constexpr bool isNan(quint64 bits) const { return magnitude(bits) > std::min(infinity(), nan() - 1); }
    [[nodiscard]] constexpr bool isBelowNormal(quint64 bits) const { return magnitude(bits) >> fractionBits == 0; }
    /// .ftz: a subnormal number becomes a zero of its sign.
    [[nodiscard]] constexpr quint64 flush(quint64 bits) const { return isBelowNormal(bits) ? bits & signBit() : bits; }
    /// .sat: into [+0, 1], and NaN becomes +0.
    [[nodiscard]] constexpr quint64 saturate(quint64 bits) const {
        return isNan(bits) || (bits & signBit()) != 0 ? 0 : std::min(magnitude(bits), one());
    }
    /// .relu: a negative number becomes +0.
    [[nodiscard]] constexpr quint64 rectify(quint64 bits) const {
        return !isNan(bits) && (bits & signBit()) != 0 ? 0 : bits;
    }

    /// Not for f64. A NaN keeps its sign and payload.
    [[nodiscard]] double widen(quint64 bits) const {
        const quint64 aligned = magnitude(bits) << (52 - fractionBits);
        const quint64 finite = toLane(fromLane<double>(aligned) * fromLane<double>((2046 - bias()) << 52));
        const quint64 sign = (bits >> (exponentBits + fractionBits)) << 63;
        return fromLane<double>(sign | (magnitude(bits) >= infinity() ? aligned | quint64{0x7ff} << 52 : finite));
    }

    /// Not for f64.
    [[nodiscard]] quint64 narrow(double value, Rounding rounding = Rounding::Nearest) const {
        const bool isNegative = std::signbit(value);
        const double size = std::min(std::abs(value), fromLane<double>((1025 + bias()) << 52));
        const quint64 lowestExponent = 1024 - bias();
        const quint64 exponent = std::max(toLane(size) >> 52, lowestExponent);
        // A sum with this power of two is rounded at the format's last place, and its low bits count such places.
        const auto scale = fromLane<double>((exponent + 52 - fractionBits) << 52);
        const double sum = size + scale;
        quint64 bits = ((exponent - lowestExponent) << fractionBits) + (toLane(sum) - toLane(scale));
        quint64 largest = infinity();
        const double excess = (sum - scale) - size;
        if (rounding == Rounding::NearestAway) {
            bits += -excess == scale * 0x1p-53 ? 1 : 0;
        } else if (rounding == (isNegative ? Rounding::Down : Rounding::Up)) {
            bits += excess < 0 ? 1 : 0;
        } else if (rounding != Rounding::Nearest) {
            bits -= excess > 0 ? 1 : 0;
            largest -= std::isinf(value) ? 0 : 1;
        }
        return std::isnan(value) ? nan() : std::min(bits, largest) | (isNegative ? signBit() : 0);
    }

    /// .ftz on a result: it is flushed if it would be below the normal numbers even with all its digits.
    [[nodiscard]] quint64 narrowFlushing(double value, Rounding rounding = Rounding::Nearest) const {
        const quint64 bits = narrow(value, rounding);
        return magnitude(narrow(2 * value, rounding)) >> fractionBits < 2 ? bits & signBit() : bits;
    }
};

/// Of the element, for a packed type.
[[nodiscard]] constexpr FloatFormat formatOf(Type type) {
    switch (type) {
    case Type::E4m3:
    case Type::E4m3x2: return {4, 3};
    case Type::E5m2:
    case Type::E5m2x2: return {5, 2};
    case Type::F16:
    case Type::F16x2: return {5, 10};
    case Type::Bf16:
    case Type::Bf16x2: return {8, 7};
    case Type::Tf32: return {8, 10};
    case Type::F32: return {8, 23};
    default: return {11, 52};
    }
}

constexpr FloatFormat f32Format = formatOf(Type::F32);
constexpr FloatFormat f64Format = formatOf(Type::F64);

/// A tf32 number stands in the upper bits of its register.
constexpr unsigned tf32Padding = 13;

[[nodiscard]] inline float flushed(float value) {
    const auto bits = std::bit_cast<quint32>(value);
    return std::bit_cast<float>((bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits);
}

[[nodiscard]] inline float withGpuNan(float result) {
    return std::bit_cast<float>(std::isnan(result) ? 0x7fffffff : std::bit_cast<quint32>(result));
}

[[nodiscard]] inline double quieted(double nan) {
    return fromLane<double>(toLane(nan) | quint64{1} << 51);
}

/// f64 passes on the first of these operands that is a NaN, and has a NaN of its own for an invalid operation.
template <typename... Operands>
[[nodiscard]] double withGpuNan(double result, Operands... operands) {
    double first = 0;
    ((first = std::isnan(first) ? first : operands), ...);
    const double nan = std::isnan(first) ? quieted(first) : fromLane<double>(0xfff8000000000000);
    return std::isnan(result) ? nan : result;
}

/// Rounds to odd, after which rounding to a narrower format gives what rounding the exact sum would.
[[nodiscard]] inline double stickySum(double a, double b) {
    const double sum = a + b;
    const double partOfB = sum - a;
    const double error = (a - (sum - partOfB)) + (b - partOfB);
    if (error == 0 || !std::isfinite(sum))
        return sum;
    return fromLane<double>((toLane(sum) - (std::signbit(error) == std::signbit(sum) ? 0 : 1)) | 1);
}

/// Applies a function of 16-bit elements to both halves of its operands.
template <auto function, typename Mode, typename... Packed>
[[nodiscard]] quint32 onBothHalves(Mode mode, Packed... operands) {
    return static_cast<quint32>((function(mode, (operands & 0xffff)...) & 0xffff) | function(mode, (operands >> 16)...)
                                                                                        << 16);
}

/// An operation of `type`, packed or not, from a function of one element's bits.
template <auto function, typename Mode, typename... Elements>
[[nodiscard]] Operation elementwiseAs(Type type, Mode mode, quint64 (*)(Mode, Elements...)) {
    if (elementOf(type) == type)
        return typed(type, lanewise<function>(mode));
    return lanewise<onBothHalves<function, Mode, std::conditional_t<true, quint32, Elements>...>>(mode);
}

template <auto function, typename Mode>
[[nodiscard]] Operation elementwise(Type type, Mode mode) {
    return elementwiseAs<function>(type, mode, function);
}

/// The smaller or larger of two numbers' bits, where -0 is below +0 and a number beats a NaN.
[[nodiscard]] inline quint64 floatExtreme(FloatFormat format, bool wantsLarger, quint64 a, quint64 b) {
    const auto rank = [&](quint64 bits) {
        return static_cast<qint64>((bits & format.signBit()) != 0 ? ~format.magnitude(bits) : format.magnitude(bits));
    };
    if (format.isNan(a))
        return format.isNan(b) ? format.nan() : b;
    return format.isNan(b) || (rank(a) > rank(b)) == wantsLarger ? a : b;
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/float_format.h"

namespace warpdesk::emulator::operations {
namespace {

struct ExactMode {
    FloatFormat format;
    bool flushes = false;
    bool negates = false;
    bool wantsLarger = false;
    bool keepsNan = false;
    bool xorsSigns = false;
    quint8 classes = 0; ///< Of testp: one bit each for normal or zero, subnormal, infinite and NaN.

    [[nodiscard]] quint64 operand(quint64 bits) const { return flushes ? format.flush(bits) : bits; }
    [[nodiscard]] bool isDouble() const { return format.exponentBits == f64Format.exponentBits; }
    [[nodiscard]] quint64 nanFrom(quint64 bits) const {
        return isDouble() ? toLane(quieted(fromLane<double>(bits))) : format.nan();
    }
};

quint64 changeSign(ExactMode mode, quint64 a) {
    if (mode.format.isNan(a))
        return mode.nanFrom(a);
    return mode.negates ? mode.operand(a) ^ mode.format.signBit() : mode.format.magnitude(mode.operand(a));
}

quint64 copySign(ExactMode mode, quint64 sign, quint64 size) {
    return (sign & mode.format.signBit()) | mode.format.magnitude(size);
}

quint64 extremeWithModifiers(ExactMode mode, quint64 a, quint64 b) {
    const FloatFormat format = mode.format;
    if (mode.keepsNan ? format.isNan(a) || format.isNan(b) : format.isNan(a) && format.isNan(b))
        return mode.nanFrom(b);
    if (!mode.xorsSigns)
        return floatExtreme(format, mode.wantsLarger, mode.operand(a), mode.operand(b));
    return copySign(
        mode, a ^ b,
        floatExtreme(format, mode.wantsLarger, format.magnitude(mode.operand(a)), format.magnitude(mode.operand(b))));
}

template <bool wantsLarger>
float singleExtreme(float a, float b) {
    // Equal numbers differ in the sign of a zero at most.
    const auto ofEqual = fromLane<float>(wantsLarger ? toLane(a) & toLane(b) : toLane(a) | toLane(b));
    const float ofUnequal = (wantsLarger ? a > b : a < b) || std::isnan(b) ? a : b;
    return withGpuNan(a == b ? ofEqual : ofUnequal);
}

Predicate testClass(ExactMode mode, quint64 a) {
    const quint64 size = mode.format.magnitude(a);
    int place = size != 0 && mode.format.isBelowNormal(a) ? 1 : 0;
    if (size >= mode.format.infinity())
        place = mode.format.isNan(a) ? 3 : 2;
    return static_cast<Predicate>((mode.classes >> place) & 1);
}

Decoded decodeFloatExtreme(Opcode& opcode, ExactMode mode) {
    mode.wantsLarger = opcode.name() == "max";
    if (!mode.isDouble()) {
        mode.keepsNan = opcode.take("NaN");
        mode.xorsSigns = opcode.take("xorsign");
        if (mode.xorsSigns && !opcode.take("abs"))
            return {};
    }
    if (opcode.type() == Type::F32 && !mode.flushes && !mode.keepsNan && !mode.xorsSigns)
        return mode.wantsLarger ? hotLanewise<singleExtreme<true>>() : hotLanewise<singleExtreme<false>>();
    return elementwise<extremeWithModifiers>(opcode.type(), mode);
}

} // namespace

Decoded decodeFloatExact(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const Type type = opcode.type();
    const bool isFull = isOneOf(type, Type::F32, Type::F64);
    ExactMode mode{.format = formatOf(type), .negates = name == "neg"};
    if (name == "copysign")
        return isFull ? typed(type, lanewise<copySign>(mode)) : Decoded();
    if (name == "testp") {
        constexpr std::array<quint8, 6> classes{0b0011, 0b0100, 0b0111, 0b1000, 0b0001, 0b0010};
        const auto test = opcode.takeOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
        if (!test || !isFull)
            return {};
        mode.classes = classes[static_cast<std::size_t>(*test)];
        return typed(type, lanewise<testClass>(mode));
    }
    if (!isFull && !isHalf(type))
        return {};
    mode.flushes = isOneOf(elementOf(type), Type::F32, Type::F16) && opcode.take("ftz");
    return name == "abs" || name == "neg" ? elementwise<changeSign>(type, mode) : decodeFloatExtreme(opcode, mode);
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/integer.h"

namespace warpdesk::emulator::operations {
namespace {

constexpr quint32 noSuchBit = 0xffffffff;

template <typename Unsigned>
quint32 countOnes(Unsigned a) {
    return static_cast<quint32>(std::popcount(a));
}

template <typename Unsigned>
quint32 countLeadingZeros(Unsigned a) {
    return static_cast<quint32>(std::countl_zero(a));
}

template <typename Unsigned>
Unsigned reverseBits(Unsigned a) {
    Unsigned mask = ~Unsigned{0};
    for (unsigned distance = widthOf<Unsigned> / 2; distance > 0; distance /= 2) {
        mask ^= mask << distance;
        a = ((a >> distance) & mask) | ((a & mask) << distance);
    }
    return a;
}

template <typename Integer, bool givesShift>
quint32 findHighestBit(Integer a) {
    if constexpr (std::is_signed_v<Integer>)
        a = a < 0 ? ~a : a;
    const quint32 zeros = countLeadingZeros(static_cast<BitsOf<Integer>>(a));
    if (a == 0)
        return noSuchBit;
    return givesShift ? zeros : widthOf<Integer> - 1 - zeros;
}

/// The manual allows 0 to 255. Of anything more, a GPU's 32-bit forms read the low byte.
template <typename Integer>
quint32 fieldOperand(quint32 number) {
    return sizeof(Integer) == 4 ? number & 0xff : number;
}

template <typename Integer>
Integer extractField(Integer a, quint32 position, quint32 length) {
    position = fieldOperand<Integer>(position);
    length = fieldOperand<Integer>(length);
    if (length == 0 || (std::is_unsigned_v<Integer> && position >= widthOf<Integer>))
        return 0;
    const Integer shifted = a >> smaller(position, widthOf<Integer> - 1);
    return static_cast<Integer>(extend(toLane(shifted), smaller(length, widthOf<Integer>), std::is_signed_v<Integer>));
}

template <typename Unsigned>
Unsigned insertField(Unsigned field, Unsigned base, quint32 position, quint32 length) {
    position = fieldOperand<Unsigned>(position);
    if (position >= widthOf<Unsigned>)
        return base;
    const auto mask = static_cast<Unsigned>(lowBits(fieldOperand<Unsigned>(length)) << position);
    return (base & ~mask) | ((field << position) & mask);
}

struct FieldMode {
    bool clamps = false;
    bool isSigned = false;

    [[nodiscard]] quint32 limit(quint32 count) const { return clamps ? smaller(count, 32U) : count % 32; }
};

quint32 fieldMask(FieldMode mode, quint32 position, quint32 length) {
    return static_cast<quint32>(lowBits(mode.limit(length)) << mode.limit(position));
}

quint32 extendField(FieldMode mode, quint32 a, quint32 length) {
    return mode.limit(length) == 0 ? 0 : static_cast<quint32>(extend(a, mode.limit(length), mode.isSigned));
}

quint32 findNthOne(quint32 mask, quint32 base, qint32 offset) {
    if (offset == 0)
        return base < 32 && ((mask >> base) & 1) != 0 ? base : noSuchBit;
    const qint32 step = offset > 0 ? 1 : -1;
    for (quint32 position = base; position < 32; position += static_cast<quint32>(step)) {
        if (((mask >> position) & 1) != 0)
            offset -= step;
        if (offset == 0)
            return position;
    }
    return noSuchBit;
}

template <typename Unsigned>
Decoded decodeOnBits(std::string_view name) {
    if (name == "popc")
        return lanewise<countOnes<Unsigned>>();
    if (name == "clz")
        return lanewise<countLeadingZeros<Unsigned>>();
    if (name == "brev")
        return lanewise<reverseBits<Unsigned>>();
    if (name == "bfi")
        return lanewise<insertField<Unsigned>>();
    if (name == "fns" && sizeof(Unsigned) == 4)
        return lanewise<findNthOne>();
    return {};
}

} // namespace

Decoded decodeBitField(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const Type type = opcode.type();
    if (name == "bmsk" || name == "szext") {
        const std::optional<int> limit = opcode.takeOneOf({"clamp", "wrap"});
        if (!limit || (name == "bmsk" ? type != Type::B32 : !isOneOf(type, Type::U32, Type::S32)))
            return {};
        const FieldMode mode{.clamps = limit == 0, .isSigned = isSigned(type)};
        return name == "bmsk" ? lanewise<fieldMask>(mode) : lanewise<extendField>(mode);
    }
    if (type == Type::B32)
        return decodeOnBits<quint32>(name);
    if (type == Type::B64)
        return decodeOnBits<quint64>(name);
    return forInteger(type, [&]<typename T>(T) -> Decoded {
        if constexpr (sizeof(T) > 2) {
            if (name == "bfe")
                return lanewise<extractField<T>>();
            if (name == "bfind")
                return opcode.take("shiftamt") ? lanewise<findHighestBit<T, true>>()
                                               : lanewise<findHighestBit<T, false>>();
        }
        return {};
    });
}

} // namespace warpdesk::emulator::operations

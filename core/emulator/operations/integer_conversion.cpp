#include "core/emulator/operations/conversion.h"
#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/lanewise.h"

namespace warpdesk::emulator::operations {
namespace {

struct IntegerConversion {
    quint8 toBits = 0;
    quint8 fromBits = 0;
    bool isToSigned = false;
    bool isFromSigned = false;
};

/// Extends the source to 64 bits, then cuts that to the result and extends it again.
qint64 convertWrapping(IntegerConversion mode, quint64 a) {
    return extend(toLane(extend(a, mode.fromBits, mode.isFromSigned)), mode.toBits, mode.isToSigned);
}

qint64 convertSaturating(IntegerConversion mode, quint64 a) {
    const qint64 value = extend(a, mode.fromBits, mode.isFromSigned);
    const quint64 highest = lowBits(mode.toBits - (mode.isToSigned ? 1U : 0U));
    if (mode.isFromSigned && value < 0)
        return mode.isToSigned ? std::max(value, static_cast<qint64>(~highest)) : 0;
    return static_cast<qint64>(std::min(toLane(value), highest));
}

quint32 packSaturated(IntegerConversion mode, qint32 a, qint32 b) {
    const auto field = [&](qint32 value) {
        return toLane(saturate(value, mode.toBits, mode.isToSigned)) & lowBits(mode.toBits);
    };
    return static_cast<quint32>(field(a) << mode.toBits | field(b));
}

quint32 packSaturatedBelow(IntegerConversion mode, qint32 a, qint32 b, quint32 c) {
    return c << (2 * mode.toBits) | packSaturated(mode, a, b);
}

IntegerConversion integerConversionOf(const Opcode& opcode) {
    return {.toBits = static_cast<quint8>(bitsOf(opcode.type(0))),
            .fromBits = static_cast<quint8>(bitsOf(opcode.type(1))),
            .isToSigned = isSigned(opcode.type(0)),
            .isFromSigned = isSigned(opcode.type(1))};
}

} // namespace

Decoded decodeIntegerConversion(Opcode& opcode) {
    if (!isConvertibleInteger(opcode.type(0)) || !isConvertibleInteger(opcode.type(1)))
        return {};
    const IntegerConversion mode = integerConversionOf(opcode);
    return converting(opcode,
                      opcode.take("sat") ? lanewise<convertSaturating>(mode) : hotLanewise<convertWrapping>(mode));
}

Decoded decodePack(Opcode& opcode) {
    const Type to = opcode.type(0);
    if (!opcode.take("sat") || opcode.type(1) != Type::S32)
        return {};
    if (opcode.typeCount() == 2 && isOneOf(to, Type::U16, Type::S16))
        return lanewise<packSaturated>(integerConversionOf(opcode));
    if (opcode.typeCount() == 3 && opcode.type(2) == Type::B32 &&
        isOneOf(to, Type::U2, Type::S2, Type::U4, Type::S4, Type::U8, Type::S8))
        return lanewise<packSaturatedBelow>(integerConversionOf(opcode));
    return {};
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/operations/decoders.h"
#include "core/emulator/operations/integer.h"

namespace warpdesk::emulator::operations {
namespace {

quint64 bitNot(quint64 a) {
    return ~a;
}

Predicate logicalNot(Predicate a) {
    return static_cast<Predicate>(a ^ 1);
}

template <typename Integer>
Integer oneIfZero(Integer a) {
    return a == 0 ? 1 : 0;
}

quint32 lookUpLogic(quint32 a, quint32 b, quint32 c, quint32 table) {
    quint32 result = 0;
    for (unsigned row = 0; row < 8; ++row)
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c) &
                  (0 - ((table >> row) & 1));
    return result;
}

template <auto combine>
std::pair<quint32, Predicate> lookUpLogicAndTest(quint32 a, quint32 b, quint32 c, quint32 table, Predicate q) {
    const quint32 result = lookUpLogic(a, b, c, table);
    return {result, static_cast<Predicate>(combine(result != 0, q))};
}

template <typename Unsigned>
Unsigned shiftLeft(Unsigned a, quint32 count) {
    const auto shifted = static_cast<Unsigned>(a << (count % widthOf<Unsigned>));
    return count < widthOf<Unsigned> ? shifted : 0;
}

template <typename Integer>
Integer shiftRight(Integer a, quint32 count) {
    const auto shifted = static_cast<Integer>(a >> smaller(count, widthOf<Integer> - 1));
    return std::is_signed_v<Integer> || count < widthOf<Integer> ? shifted : 0;
}

struct FunnelShift {
    bool isLeft = false;
    bool clamps = false;
};

quint32 funnelShift(FunnelShift mode, quint32 low, quint32 high, quint32 count) {
    const quint32 distance = mode.clamps ? smaller(count, 32U) : count % 32;
    const quint32 down = mode.isLeft ? 32 - distance : distance;
    return shiftRight(low, down) | shiftLeft(high, 32 - down);
}

quint32 permuteBytes(quint32 a, quint32 b, quint32 selectors) {
    const quint64 bytes = quint64{b} << 32 | a;
    quint32 result = 0;
    for (unsigned place = 0; place < 4; ++place) {
        const quint32 selector = selectors >> (4 * place);
        const auto byte = static_cast<quint32>(bytes >> (8 * (selector & 7))) & 0xff;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * place);
    }
    return result;
}

/// The selectors that a mode of prmt gives each value of its last operand's two low bits.
using PermuteMode = std::array<quint16, 4>;

quint32 permuteByMode(PermuteMode mode, quint32 a, quint32 b, quint32 c) {
    return permuteBytes(a, b, mode[c & 3]);
}

} // namespace

Decoded decodeLogic(Opcode& opcode) {
    const std::string_view name = opcode.name();
    const Type type = opcode.type();
    if (!isOneOf(type, Type::Pred, Type::B16, Type::B32, Type::B64))
        return {};
    if (name == "and")
        return typed(type, hotLanewise<bitAnd>());
    if (name == "or")
        return typed(type, hotLanewise<bitOr>());
    if (name == "xor")
        return typed(type, hotLanewise<bitXor>());
    if (name == "not")
        return type == Type::Pred ? lanewise<logicalNot>() : typed(type, lanewise<bitNot>());
    if (name == "cnot")
        return forInteger(unsignedForBits(type), []<typename T>(T) { return lanewise<oneIfZero<BitsOf<T>>>(); });
    if (type != Type::B32)
        return {};
    if (opcode.take("and"))
        return lanewise<lookUpLogicAndTest<bitAnd>>();
    return opcode.take("or") ? lanewise<lookUpLogicAndTest<bitOr>>() : lanewise<lookUpLogic>();
}

Decoded decodeShift(Opcode& opcode) {
    const Type type = unsignedForBits(opcode.type());
    if (opcode.name() == "shr")
        return forInteger(type, []<typename T>(T) { return hotLanewise<shiftRight<T>>(); });
    if (type == opcode.type())
        return {};
    if (opcode.name() == "shl")
        return forInteger(type, []<typename T>(T) { return hotLanewise<shiftLeft<BitsOf<T>>>(); });
    const std::optional<int> direction = opcode.takeOneOf({"l", "r"});
    const std::optional<int> limit = opcode.takeOneOf({"clamp", "wrap"});
    if (!direction || !limit || type != Type::U32)
        return {};
    return hotLanewise<funnelShift>(FunnelShift{.isLeft = direction == 0, .clamps = limit == 0});
}

Decoded decodePermute(Opcode& opcode) {
    constexpr std::array<PermuteMode, 6> modes{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                {0x5670, 0x6701, 0x7012, 0x0123},
                                                {0x0000, 0x1111, 0x2222, 0x3333},
                                                {0x3210, 0x3211, 0x3222, 0x3333},
                                                {0x0000, 0x1110, 0x2210, 0x3210},
                                                {0x1010, 0x3232, 0x1010, 0x3232}}};
    if (opcode.type() != Type::B32)
        return {};
    const std::optional<int> mode = opcode.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    return mode ? lanewise<permuteByMode>(modes[static_cast<std::size_t>(*mode)]) : hotLanewise<permuteBytes>();
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {
namespace {

template <int addressBits>
quint64 isInSpace(quint64 address, quint64 space) {
    const Space found = spaceAt(address & lowBits(addressBits));
    // A kernel's parameters are part of the global window.
    return found == static_cast<Space>(space) ||
           (found == Space::Parameter && static_cast<Space>(space) == Space::Global);
}

/// The second source is the block's own shared base.
void isInOwnBlock(const Operation& /*operation*/, Lanes* const* results, const Lanes* const* sources) {
    *results[0] = lanesOf(
        [&](int lane) { return (*sources[0])[lane] - windowOf(Space::Shared) - (*sources[1])[lane] < windowBytes; });
}

void packLanes(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const int bits = static_cast<int>(operation.modifiers);
    Lanes whole{};
    for (std::size_t part = 0; part < operation.sources.size(); ++part)
        for (int lane = 0; lane < warpLanes; ++lane)
            whole[lane] |= ((*sources[part])[lane] & lowBits(bits)) << (part * bits);
    *results[0] = whole;
}

void unpackLanes(const Operation& operation, Lanes* const* results, const Lanes* const* sources) {
    const Lanes whole = *sources[0];
    for (std::size_t part = 0; part < operation.results.size(); ++part)
        *results[part] = lanesOf([&](int lane) { return whole[lane] >> (part * operation.modifiers); });
}

/// "mov.b64 d, {a, b}" and its reverse. The whole has one register, or two for a b128.
void decodeRegrouping(Decoder& decoder, const DataType& type, int count, bool packs) {
    const int bytes = type.bytes * type.parts / count;
    if ((count != 2 && count != 4) || bytes == 0)
        return decoder.refuse("It packs two or four registers.");
    const OperandType partType = untypedData(bytes).type;
    const Operands results =
        decoder.results(decoder.operand(0), packs ? type.type : partType, packs ? type.parts : count);
    const Operands values =
        decoder.sources(decoder.operand(1), packs ? partType : type.type, packs ? count : type.parts);
    const int each = count / type.parts;
    for (int whole = 0; whole < type.parts; ++whole) {
        const auto first = (packs ? values : results).begin() + std::ptrdiff_t{whole} * each;
        if (packs)
            addPacking(decoder, results[whole], {first, first + each}, 8 * bytes);
        else
            addUnpacking(decoder, {first, first + each}, values[whole], 8 * bytes);
    }
}

} // namespace

void addPacking(Decoder& decoder, Operand whole, Operands parts, int bits) {
    Operation operation{.compute = packLanes,
                        .sources = std::vector(parts.size(), OperandType::Int64),
                        .modifiers = static_cast<quint64>(bits)};
    addOperation(decoder, std::move(operation), Spread::Bits, {whole}, std::move(parts));
    decoder.markAsMove();
}

void addUnpacking(Decoder& decoder, Operands parts, Operand whole, int bits) {
    Operation operation{.compute = unpackLanes,
                        .results = std::vector(parts.size(), OperandType::Int64),
                        .modifiers = static_cast<quint64>(bits)};
    addOperation(decoder, std::move(operation), Spread::Bits, std::move(parts), {whole});
    decoder.markAsMove();
}

void decodeMove(Decoder& decoder) {
    decoder.expectOperands(2);
    const int length = decoder.opcode.takeVectorLength();
    const DataType type = decoder.takeType();
    const int resultWidth = decoder.widthOf(decoder.operand(0));
    const int sourceWidth = decoder.widthOf(decoder.operand(1));
    if (length == 1 && resultWidth != sourceWidth)
        return decodeRegrouping(decoder, type, std::max(resultWidth, sourceWidth), sourceWidth > resultWidth);

    const int count = length * type.parts;
    const Operands results = decoder.results(decoder.operand(0), type.type, count);
    Operands values = decoder.sources(decoder.operand(1), type.type, count);
    // A vector may be a permutation of itself.
    for (int index = 0; count > 1 && index < count; ++index) {
        const Operand saved = decoder.scope().temporary();
        addCopy(decoder, saved, std::exchange(values[index], saved));
    }
    for (int index = 0; index < count; ++index)
        addCopy(decoder, results[index], values[index]);
}

void decodeAddressConversion(Decoder& decoder) {
    decoder.expectOperands(2);
    const bool isToSpace = decoder.opcode.take("to");
    const Space space = decoder.opcode.takeSpace();
    const DataType type = decoder.takeType();
    decoder.require(space != Space::Generic, "It needs a state space.");
    decoder.require(type.type == OperandType::Int32 || type.type == OperandType::Int64,
                    "An address has 32 or 64 bits.");
    const bool isOfCall = space == Space::Parameter && !decoder.scope().function().isEntry;
    const quint64 window = windowOf(isOfCall ? Space::Local : space);
    addSum(decoder, decoder.result(decoder.operand(0), type.type), decoder.source(decoder.operand(1), type.type),
           isToSpace ? 0 - window : window);
}

void decodeSpaceTest(Decoder& decoder) {
    decoder.expectOperands(2);
    const Space space = decoder.opcode.takeSpace();
    decoder.require(space != Space::Generic, "It needs a state space.");
    const Operand address = decoder.source(decoder.operand(1), OperandType::Int32);
    const Operand result = decoder.result(decoder.operand(0), OperandType::Predicate);
    if (space == Space::Shared && decoder.linker().hasSharedLayout())
        return addOperation(decoder, {.compute = isInOwnBlock, .sources = {OperandType::Int64, OperandType::Int64}},
                            Spread::Whole, {result}, {address, {BlockRegister::SharedBase, Bank::Block}});
    const auto number = static_cast<quint64>(spaceAt(space, 0));
    addOperation(decoder,
                 address.bits == 32 ? unaryOperation<isInSpace<32>>(number) : unaryOperation<isInSpace<64>>(number),
                 Spread::Whole, {result}, {address});
}

} // namespace warpdesk::emulator

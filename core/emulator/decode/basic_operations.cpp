#include "core/emulator/decode/basic_operations.h"

#include "core/emulator/machine/compute.h"
#include "core/emulator/machine/warp.h"

namespace warpdesk::emulator {
namespace {

quint64 plusAddend(quint64 value, quint64 addend) {
    return value + addend;
}
quint64 flippedBits(quint64 value, quint64 bits) {
    return value ^ bits;
}

} // namespace

void addOperation(Decoder& decoder, Operation operation, Spread spread, Operands results, Operands values) {
    decoder.require(results.size() <= maxOperationResults && values.size() <= maxOperationSources,
                    "It has too many operands.");
    Instruction::Shortcut shortcut;
    if (results.size() == 1 && values.size() <= shortcut.values.size()) {
        shortcut = {operation.compute, results.front()};
        std::ranges::copy(values, shortcut.values.begin());
    }
    decoder.add({.action = compute,
                 .shortcut = shortcut,
                 .results = std::move(results),
                 .values = std::move(values),
                 .operation = std::make_shared<Operation>(std::move(operation)),
                 .spread = spread,
                 .role = Instruction::Role::Operation});
}

void addCopy(Decoder& decoder, Operand result, Operand value) {
    addOperation(decoder, unaryOperation<flippedBits>(0), Spread::Bits, {result}, {value});
    decoder.markAsMove();
}

Operand addSum(Decoder& decoder, Operand result, Operand value, quint64 addend) {
    addOperation(decoder, unaryOperation<plusAddend>(addend), Spread::Whole, {result}, {value});
    return result;
}

Operand addNegation(Decoder& decoder, Operand predicate) {
    const Operand result = decoder.scope().temporary();
    addOperation(decoder, unaryOperation<flippedBits>(1), Spread::Bits, {result}, {predicate});
    return result;
}

Operand addFrameAddress(Decoder& decoder, quint64 offset) {
    const Operand result = decoder.scope().temporary();
    decoder.add({.action =
                     [offset](Warp& warp, const Instruction& instruction, LaneMask lanes) {
                         warp.fill(instruction.results[0], lanes, warp.strand().frame.localBegin + offset);
                     },
                 .results = {result},
                 .role = Instruction::Role::Operation});
    return result;
}

} // namespace warpdesk::emulator

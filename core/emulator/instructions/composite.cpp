#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"

// Blackwell's arithmetic that PTX defines by older instructions, and that is put together from those.
namespace warpdesk::emulator {
namespace {

Operand addStep(Decoder& decoder, const std::string& opcode, Operand result, Operands values) {
    Result<Operation> operation = decodeOperation(opcode, std::vector<OperandForm>(values.size() + 1));
    if (operation)
        addOperation(decoder, std::move(*operation), Spread::Whole, {result}, std::move(values));
    else
        decoder.refuse("It has no such modifiers and operands.");
    return result;
}

/// The name, and the modifiers that are left.
std::string restOf(Opcode& opcode) {
    std::string text(opcode.name());
    for (const std::string_view modifier : opcode.left())
        text.append(".").append(modifier);
    opcode.takeAll();
    return text;
}

void decodePackedSingles(Decoder& decoder) {
    const std::string scalar = restOf(decoder.opcode) + ".f32";
    std::array<Operands, 2> halves;
    for (int index = 1; index < decoder.operandCount(); ++index) {
        for (Operands& half : halves)
            half.push_back(decoder.scope().temporary());
        addUnpacking(decoder, {halves[0].back(), halves[1].back()},
                     decoder.source(decoder.operand(index), OperandType::Int64), 32);
    }
    Operands results;
    for (const Operands& half : halves)
        results.push_back(addStep(decoder, scalar, decoder.scope().temporary(), half));
    addPacking(decoder, decoder.result(decoder.operand(0), OperandType::Int64), results, 32);
}

/// All operands but the last are halves.
void decodeMixedPrecision(Decoder& decoder, std::string_view half) {
    Operands values;
    for (int index = 1; index + 1 < decoder.operandCount(); ++index)
        values.push_back(addStep(decoder, std::string("cvt.f32.").append(half), decoder.scope().temporary(),
                                 {decoder.source(decoder.operand(index), dataTypeNamed(half)->type)}));
    values.push_back(decoder.source(decoder.operand(std::max(decoder.operandCount() - 1, 0)), OperandType::F32));
    addStep(decoder, restOf(decoder.opcode), decoder.result(decoder.operand(0), OperandType::F32), values);
}

void decodeExtremeOfThree(Decoder& decoder) {
    const bool takesSizes = decoder.opcode.take("abs");
    const std::string ofTwo = restOf(decoder.opcode);
    Operands values;
    for (const int index : {1, 2, 3}) {
        const Operand value = decoder.source(decoder.operand(index), OperandType::F32);
        values.push_back(takesSizes ? addStep(decoder, "abs.f32", decoder.scope().temporary(), {value}) : value);
    }
    const Operand ofFirst = addStep(decoder, ofTwo, decoder.scope().temporary(), {values[0], values[1]});
    addStep(decoder, ofTwo, decoder.result(decoder.operand(0), OperandType::F32), {ofFirst, values[2]});
}

} // namespace

void decodeFloatComposite(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    const bool isSingle = std::ranges::count(opcode.left(), "f32") == 1;
    if (opcode.name() == "min" || opcode.name() == "max")
        return isSingle && decoder.operandCount() == 4 ? decodeExtremeOfThree(decoder) : decodeComputation(decoder);
    if (opcode.take("f32x2"))
        return decodePackedSingles(decoder);
    const std::string_view half = isSingle && opcode.name() != "mul" ? opcode.takeOneOf({"f16", "bf16"}) : "";
    half.empty() ? decodeComputation(decoder) : decodeMixedPrecision(decoder, half);
}

} // namespace warpdesk::emulator

#include "core/emulator/operations/lanewise.h"

namespace warpdesk::emulator::operations {

Operation makeOperation(Operation::Compute compute, std::span<const OperandType> results,
                        std::span<const OperandType> sources, quint64 modifiers) {
    return {.compute = compute,
            .results = {results.begin(), results.end()},
            .sources = {sources.begin(), sources.end()},
            .modifiers = modifiers};
}

Operation typed(Type type, Operation operation) {
    for (std::vector<OperandType>* operands : {&operation.results, &operation.sources})
        for (OperandType& operand : *operands)
            if (operand != OperandType::Predicate)
                operand = operandTypeOf(type);
    return operation;
}

Type unsignedForBits(Type type) {
    switch (type) {
    case Type::B16: return Type::U16;
    case Type::B32: return Type::U32;
    case Type::B64: return Type::U64;
    default: return type;
    }
}

} // namespace warpdesk::emulator::operations

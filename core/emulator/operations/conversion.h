#pragma once

#include "core/emulator/operations/opcode.h"

namespace warpdesk::emulator::operations {

[[nodiscard]] constexpr bool isConvertibleInteger(Type type) {
    return (type >= Type::U8 && type <= Type::U64) || (type >= Type::S8 && type <= Type::S64);
}

/// Gives a conversion's operands the types of its opcode.
[[nodiscard]] inline Operation converting(const Opcode& opcode, Operation operation) {
    operation.results.assign(1, operandTypeOf(opcode.type(0)));
    operation.sources.assign(operation.sources.size(), operandTypeOf(opcode.type(1)));
    return operation;
}

} // namespace warpdesk::emulator::operations

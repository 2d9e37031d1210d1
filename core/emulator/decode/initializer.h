#pragma once

#include "core/emulator/decode/expression.h"
#include "core/ptx/module.h"

namespace warpdesk::emulator {

/// A variable's size; that of "name[]" comes from its initial value.
[[nodiscard]] quint64 initializedBytes(const ptx::Module& module, const ptx::Variable& variable);

/// Writes the initial value over `memory`, which holds zeros. False if it is malformed or too long.
[[nodiscard]] bool writeInitializer(const ptx::Module& module, const ptx::Variable& variable,
                                    const AddressOfName& addressOf, std::span<std::byte> memory);

} // namespace warpdesk::emulator

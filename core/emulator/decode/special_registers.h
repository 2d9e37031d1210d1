#pragma once

#include "core/emulator/decode/decoder.h"

namespace warpdesk::emulator {

/// The operand for "%tid.x" and its kin. Empty for one that the emulator lacks.
[[nodiscard]] std::optional<Operand> specialRegister(Decoder& decoder, std::string_view name);

} // namespace warpdesk::emulator

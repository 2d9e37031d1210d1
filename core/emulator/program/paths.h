#pragma once

#include "core/emulator/program/program.h"

namespace warpdesk::emulator {

/// Whether some path within a function leads from one instruction to the other.
[[nodiscard]] bool leadsTo(const std::vector<Instruction>& code, int from, int to);
/// The nearest wanted instruction of its function that one leads to.
[[nodiscard]] std::optional<int> firstReached(const std::vector<Instruction>& code, int from,
                                              const std::function<bool(int)>& isWanted);

} // namespace warpdesk::emulator

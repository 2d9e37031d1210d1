#pragma once

#include "core/inspect/flow/loops.h"
#include "core/inspect/sass/sass.h"

namespace warpdesk {

/// One line for each of the function's. A call by name leads only to the next instruction.
[[nodiscard]] Flow flowOf(const SassFunction& function);

/// The loop's instructions alone, for counting.
[[nodiscard]] SassFunction bodyOf(const Loop& loop, const SassFunction& function);

} // namespace warpdesk

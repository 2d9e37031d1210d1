#pragma once

#include "core/emulator/debug/expression.h"
#include "core/emulator/debug/thread_values.h"

namespace warpdesk::emulator {

/// Integers and pointers count in 64 bits with a sign, and floats as in C. Errors are as ThreadValues's.
[[nodiscard]] Result<Value> evaluate(const Expression& expression, const ThreadValues& thread);
[[nodiscard]] Result<bool> holds(const Expression& condition, const ThreadValues& thread);

} // namespace warpdesk::emulator

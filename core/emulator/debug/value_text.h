#pragma once

#include "core/emulator/debug/named_arrays.h"
#include "core/emulator/debug/thread_values.h"

namespace warpdesk::emulator {

/// "2.5", "{x = 1, y = 2}", "&a[3]" or "<not set yet>". After `mostNumbers`, the rest is "…".
[[nodiscard]] QString textOf(const Result<Value>& value, const ThreadValues& thread, const NamedArrays& arrays,
                             int mostNumbers);

} // namespace warpdesk::emulator

#pragma once

#include "core/base/format.h"

namespace warpdesk {

// Of a tool and of a kernel alike.
constexpr double shortestTimeoutSeconds = 0.001;
constexpr int longestTimeoutSeconds = 7 * 24 * 3600;

[[nodiscard]] constexpr bool isValidTimeout(double seconds) {
    return seconds >= shortestTimeoutSeconds && seconds <= longestTimeoutSeconds;
}

/// The same in words.
[[nodiscard]] inline QString validTimeouts() {
    return fill("a number of seconds from %1 to %2", QString::number(shortestTimeoutSeconds), longestTimeoutSeconds);
}

} // namespace warpdesk

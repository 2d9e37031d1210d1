#pragma once

#include "core/inspect/sass/sass.h"

namespace warpdesk {

/// A natural loop: a head, and all that can come back to it without passing it.
struct SassLoop {
    QList<int> lines;    ///< Sorted indexes of its instructions in the function, with those of the loops inside it.
    int head = 0;        ///< The index of the instruction with which each round starts.
    int backBranch = 0;  ///< That of the last one that leads back there, which has the line of the `for` or `while`.
    int depth = 1;       ///< 1 for a loop that lies in no other.
    bool isWait = false; ///< It only polls an mbarrier.
    bool isMain = false; ///< The largest of the loops that hold no others but waits.
};

/// Each loop is followed by those inside it. A cycle with several ways in is no loop.
[[nodiscard]] QList<SassLoop> loopsOf(const SassFunction& function);

/// The loop's instructions alone, for counting.
[[nodiscard]] SassFunction bodyOf(const SassLoop& loop, const SassFunction& function);

} // namespace warpdesk

#pragma once

#include "core/inspect/flow/flow_graph.h"

namespace warpdesk {

/// A natural loop: a head, and all that can come back to it without passing it.
struct Loop {
    QList<int> lines;    ///< Sorted indexes of its instructions in the function, with those of the loops inside it.
    int head = 0;        ///< The index of the instruction with which each round starts.
    int backBranch = 0;  ///< That of the last one that leads back there, which has the line of the `for` or `while`.
    int depth = 1;       ///< 1 for a loop that lies in no other.
    bool isWait = false; ///< It only polls an mbarrier.
    bool isMain = false; ///< The largest of the loops that hold no others but waits.

    [[nodiscard]] bool holds(int line) const { return std::ranges::binary_search(lines, line); }
    /// The sum of the figures of its lines.
    [[nodiscard]] qint64 totalOf(const QList<qint64>& byLine) const;
};

/// Each loop is followed by those inside it. A cycle with several ways in is no loop.
[[nodiscard]] QList<Loop> loopsOf(const Flow& flow);

/// The index of the loop that executed the most instructions itself, apart from inner loops and waits. Without
/// `executions`, which go by line, it is the main loop. -1 for none.
[[nodiscard]] qsizetype hottestLoop(const QList<Loop>& loops, const QList<qint64>& executions);

} // namespace warpdesk

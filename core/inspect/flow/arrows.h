#pragma once

#include "core/inspect/flow/flow_graph.h"

namespace warpdesk {

/// Drawn beside a column of rows, from one to another.
struct Arrow {
    int from = 0;
    int to = 0;
    int lane = 0; ///< 0 is nearest to the rows.

    bool operator==(const Arrow&) const = default;
};

/// From each branch to its labels, as indexes into the flow. The branch to itself that ends a function is left out.
[[nodiscard]] QList<Arrow> branchesOf(const Flow& flow);

/// Gives each arrow the nearest lane in which it meets no other, the shorter ones first.
[[nodiscard]] QList<Arrow> inLanes(QList<Arrow> arrows);

} // namespace warpdesk

#pragma once

#include "core/inspect/flow/flow_graph.h"
#include "core/ptx/module.h"

namespace warpdesk {

struct PtxFlow {
    Flow flow;
    QList<int> moduleLines; ///< For each of its lines.
};

/// A call leads only to the next instruction.
[[nodiscard]] PtxFlow flowOf(const ptx::Module& module, const ptx::Function& function);

} // namespace warpdesk

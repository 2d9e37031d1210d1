#pragma once

#include "core/inspect/sass/sass.h"

namespace warpdesk {

/// Lines that run one after another. Blocks are named by their indexes in the graph.
struct FlowBlock {
    int firstLine = 0; ///< An index into the function's lines.
    int endLine = 0;   ///< One past the last.
    QList<int> successors;
    QList<int> predecessors;
    bool isEntry = false; ///< The function or a subroutine inside it starts here.
};

/// The basic blocks, in the order of their addresses. A call by name leads only to the next instruction.
[[nodiscard]] QList<FlowBlock> flowGraphOf(const SassFunction& function);

} // namespace warpdesk

#pragma once

#include <QStringList>

/// The control flow of one function, be it SASS or PTX.
namespace warpdesk {

/// A label or an instruction, as far as it decides what runs next.
struct FlowLine {
    QString label;             ///< Empty for an instruction.
    bool isEntry = false;      ///< A subroutine starts at this label.
    bool endsBlock = false;    ///< It may lead elsewhere than to the next line.
    bool fallsThrough = true;  ///< It may lead to the next line.
    QStringList targets;       ///< Labels.
    bool pollsBarrier = false; ///< It tests an mbarrier.

    [[nodiscard]] bool isInstruction() const { return label.isEmpty(); }
};

using Flow = QList<FlowLine>;

/// Lines that run one after another. Blocks are named by their indexes in the graph.
struct FlowBlock {
    int firstLine = 0; ///< An index into the function's lines.
    int endLine = 0;   ///< One past the last.
    QList<int> successors;
    QList<int> predecessors;
    bool isEntry = false; ///< The function or a subroutine inside it starts here.
};

/// The basic blocks, in the order of their lines.
[[nodiscard]] QList<FlowBlock> flowGraphOf(const Flow& flow);

} // namespace warpdesk

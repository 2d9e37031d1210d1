#include "core/inspect/flow/flow_graph.h"

#include <QHash>

namespace warpdesk {

QList<FlowBlock> flowGraphOf(const Flow& flow) {
    QList<FlowBlock> blocks;
    QHash<QString, int> blockAtLabel;
    bool hasEnded = true;
    bool followsInstruction = false;
    for (int index = 0; const FlowLine& line : flow) {
        if (hasEnded || (!line.isInstruction() && followsInstruction))
            blocks.append({.firstLine = index, .isEntry = index == 0});
        blocks.last().endLine = ++index;
        blocks.last().isEntry |= line.isEntry;
        if (!line.isInstruction())
            blockAtLabel.insert(line.label, static_cast<int>(blocks.size()) - 1);
        hasEnded = line.endsBlock;
        followsInstruction = line.isInstruction();
    }
    for (int from = 0; from < blocks.size(); ++from) {
        const auto join = [&](int to) {
            if (to < 0 || to >= blocks.size() || blocks[from].successors.contains(to))
                return;
            blocks[from].successors.append(to);
            blocks[to].predecessors.append(from);
        };
        const FlowLine& last = flow[blocks[from].endLine - 1];
        if (last.fallsThrough && !blocks.value(from + 1).isEntry)
            join(from + 1);
        for (const QString& label : last.targets)
            join(blockAtLabel.value(label, -1));
    }
    return blocks;
}

} // namespace warpdesk

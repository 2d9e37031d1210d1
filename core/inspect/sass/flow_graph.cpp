#include "core/inspect/sass/flow_graph.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

struct Transfer {
    QStringList labels;
    bool fallsThrough = true;
};

/// Nothing for an instruction that always leads to the next.
std::optional<Transfer> transferOf(const SassLine& line) {
    static const QSet<QString> leaving{"BRA", "BRX", "BRXU", "JMP", "JMX", "JMXU", "EXIT", "RET"};
    static const QRegularExpression localLabel(R"(\.L_\w+)");
    static const QRegularExpression condition(R"([@ !]U?P\d\b|\.DIV\b|\.CONV\b)");
    const QString name = line.opcode().section('.', 0, 0);
    // A call to a local label is either a subroutine without a name, or the way out of a long loop.
    if (!leaving.contains(name) && !(name == "CALL" && line.text.contains("`(.L_")))
        return std::nullopt;
    Transfer transfer{.fallsThrough = name == "CALL" || line.text.contains(condition)};
    for (const auto& label : localLabel.globalMatch(line.text))
        transfer.labels.append(label.captured());
    return transfer;
}

} // namespace

QList<FlowBlock> flowGraphOf(const SassFunction& function) {
    QList<FlowBlock> blocks;
    QList<Transfer> transfers;
    QHash<QString, int> blockAtLabel;
    bool hasEnded = true;
    bool followsInstruction = false;
    for (int index = 0; const SassLine& line : function.lines) {
        const bool isLabel = line.kind == SassLine::Kind::Label;
        if (hasEnded || (isLabel && followsInstruction)) {
            blocks.append({.firstLine = index, .isEntry = index == 0});
            transfers.emplace_back();
        }
        blocks.last().endLine = ++index;
        if (isLabel) {
            blockAtLabel.insert(line.text, static_cast<int>(blocks.size()) - 1);
            blocks.last().isEntry |= !line.text.startsWith(".L_");
        }
        const auto transfer = transferOf(line);
        transfers.last() = transfer.value_or(Transfer());
        hasEnded = transfer.has_value();
        followsInstruction = !isLabel;
    }
    for (int from = 0; from < blocks.size(); ++from) {
        const auto join = [&](int to) {
            if (to < 0 || to >= blocks.size() || blocks[from].successors.contains(to))
                return;
            blocks[from].successors.append(to);
            blocks[to].predecessors.append(from);
        };
        if (transfers[from].fallsThrough && !blocks.value(from + 1).isEntry)
            join(from + 1);
        for (const QString& label : std::as_const(transfers[from].labels))
            join(blockAtLabel.value(label, -1));
    }
    return blocks;
}

} // namespace warpdesk

#include "core/inspect/sass/sass_flow.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

FlowLine flowLineOf(const SassLine& line) {
    static const QSet<QString> leaving{"BRA", "BRX", "BRXU", "JMP", "JMX", "JMXU", "EXIT", "RET"};
    static const QRegularExpression localLabel(R"(\.L_\w+)");
    static const QRegularExpression condition(R"([@ !]U?P\d\b|\.DIV\b|\.CONV\b)");
    if (line.kind == SassLine::Kind::Label)
        return {.label = line.text + ':', .isEntry = !line.text.startsWith(".L_")};
    const QString name = line.opcode().section('.', 0, 0);
    // A call to a local label is either a subroutine without a name, or the way out of a long loop.
    if (!leaving.contains(name) && !(name == "CALL" && line.text.contains("`(.L_")))
        return {.pollsBarrier = line.text.contains("SYNCS.PHASECHK")};
    FlowLine transfer{.endsBlock = true, .fallsThrough = name == "CALL" || line.text.contains(condition)};
    for (const auto& label : localLabel.globalMatch(line.text))
        transfer.targets.append(label.captured() + ':');
    return transfer;
}

} // namespace

Flow flowOf(const SassFunction& function) {
    Flow flow;
    for (const SassLine& line : function.lines)
        flow.append(flowLineOf(line));
    return flow;
}

SassFunction bodyOf(const Loop& loop, const SassFunction& function) {
    SassFunction body{function.name};
    for (const int line : loop.lines)
        body.lines.append(function.lines[line]);
    return body;
}

} // namespace warpdesk

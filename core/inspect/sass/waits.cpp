#include "core/inspect/sass/waits.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

QString describeHolders(int scoreboard, const QList<int>& holders, const SassFunction& function) {
    QMap<QString, int> counts;
    for (const int holder : holders) {
        const SassLine& line = function.lines[holder];
        ++counts[line.opcode() + (line.schedule->writeScoreboard == scoreboard ? "" : " to read its operands")];
    }
    QStringList names;
    for (const auto& [name, count] : counts.asKeyValueRange())
        names.append(count == 1 ? name : fill("%1 × %2", count, name));
    return names.isEmpty() ? fill("scoreboard %1, which nothing here still holds", scoreboard)
                           : fill("%1 (scoreboard %2)", names.join(", "), scoreboard);
}

} // namespace

QList<int> holdersOf(int scoreboard, int line, const SassFunction& function, const QList<FlowBlock>& blocks) {
    QList<int> holders;
    QList<int> pending;
    const auto searchBack = [&](const FlowBlock& block, int end) {
        for (int index = end - 1; index >= block.firstLine; --index) {
            const Schedule schedule = function.lines[index].schedule.value_or(Schedule());
            if (schedule.holds(scoreboard))
                holders.append(index);
            if (schedule.waitsOn(scoreboard))
                return;
        }
        pending += block.predecessors;
    };
    searchBack(*std::ranges::upper_bound(blocks, line, {}, &FlowBlock::endLine), line);
    QList<bool> isSearched(blocks.size(), false);
    while (!pending.isEmpty())
        if (const int block = pending.takeLast(); !std::exchange(isSearched[block], true))
            searchBack(blocks[block], blocks[block].endLine);
    std::ranges::sort(holders);
    return holders;
}

QList<int> awaitedBy(int line, const SassFunction& function) {
    const Schedule schedule = function.lines[line].schedule.value_or(Schedule());
    const QList<FlowBlock> blocks = schedule.waitMask != 0 ? flowGraphOf(flowOf(function)) : QList<FlowBlock>();
    QList<int> awaited;
    for (int scoreboard = 0; scoreboard < Schedule::scoreboardCount; ++scoreboard)
        if (schedule.waitsOn(scoreboard))
            for (const int holder : holdersOf(scoreboard, line, function, blocks))
                if (!awaited.contains(holder))
                    awaited.append(holder);
    return awaited;
}

QString scheduleCode(const Schedule& schedule) {
    const auto held = [](QChar letter, std::optional<int> scoreboard) {
        return scoreboard ? letter + toString(*scoreboard) : QString();
    };
    QString waits;
    for (int scoreboard = 0; scoreboard < Schedule::scoreboardCount; ++scoreboard)
        waits += schedule.waitsOn(scoreboard) ? toString(scoreboard) : QString();
    return QStringList{waits.isEmpty() ? waits : '?' + waits, held('W', schedule.writeScoreboard),
                       held('R', schedule.readScoreboard)}
               .join(' ')
               .simplified() +
           toString(schedule.stallCycles).rightJustified(3);
}

QString describeSchedule(int line, const SassFunction& function) {
    const std::optional<Schedule>& schedule = function.lines[line].schedule;
    if (!schedule)
        return {};
    const QList<FlowBlock> blocks = schedule->waitMask != 0 ? flowGraphOf(flowOf(function)) : QList<FlowBlock>();
    QStringList waits;
    for (int scoreboard = 0; scoreboard < Schedule::scoreboardCount; ++scoreboard)
        if (schedule->waitsOn(scoreboard))
            waits.append(describeHolders(scoreboard, holdersOf(scoreboard, line, function, blocks), function));
    QStringList sentences;
    if (!waits.isEmpty())
        sentences.append(fill("Waits for %1.", waits.join(" and ")));
    sentences.append(fill("Stalls %1.", counted(schedule->stallCycles, "cycle")));
    if (schedule->writeScoreboard)
        sentences.append(fill("Holds scoreboard %1 until it is done.", *schedule->writeScoreboard));
    if (schedule->readScoreboard)
        sentences.append(fill("Holds scoreboard %1 until its operands are read.", *schedule->readScoreboard));
    static const QRegularExpression reused(R"(\bR\d+(?=\|?\.reuse))");
    QStringList kept;
    for (const auto& operand : reused.globalMatch(function.lines[line].text))
        kept.append(operand.captured());
    if (!kept.isEmpty())
        sentences.append(fill("Keeps %1 in the reuse cache.", kept.join(" and ")));
    return sentences.join(' ');
}

} // namespace warpdesk

#include "ui/editor/profile_heat.h"

#include "core/arch/hardware_limits.h"
#include "ui/workspace/runner.h"

namespace warpdesk {
namespace {

QString heatTip(const Counters& counters) {
    const auto rounded = [](std::optional<double> value) { return QString::number(value.value_or(0), 'f', 1); };
    QStringList lines{fill("%1, with %2 of %3 lanes active", counted(counters.instructions, "warp instruction"),
                           rounded(lanesPerInstruction(counters)), threadsPerWarp)};
    if (counters.globalRequests > 0)
        lines.append(fill("%1 global sectors per request; the ideal is %2", rounded(sectorsPerRequest(counters)),
                          rounded(idealSectorsPerRequest(counters))));
    if (counters.sharedRequests > 0)
        lines.append(fill("%1 in %2", counted(counters.bankConflicts, "bank conflict"),
                          counted(counters.sharedRequests, "shared request")));
    if (counters.bulkBytes > 0)
        lines.append(fill("%1 in bulk copies", byteSize(counters.bulkBytes)));
    if (counters.multiplyAdds > 0)
        lines.append(fill("%1 on the tensor cores", counted(counters.multiplyAdds, "multiply-add")));
    return (lines << "Estimated from PTX by the emulator").join('\n');
}

QMap<int, LineHeat> heatOf(const QList<LineProfile>& profile, ProfileMetric metric, const QString& path) {
    double total = 0;
    double greatest = 0;
    for (const LineProfile& line : profile) {
        const auto cost = static_cast<double>(costOf(line.counters, metric));
        total += cost;
        greatest = std::max(greatest, cost);
    }
    QHash<QString, bool> isThisFile;
    QMap<int, LineHeat> heat;
    for (const auto& [source, counters] : profile) {
        if (!isThisFile.contains(source.file))
            isThisFile.insert(source.file, fileIdentity(source.file) == fileIdentity(path));
        const auto cost = static_cast<double>(costOf(counters, metric));
        if (cost > 0 && isThisFile.value(source.file))
            heat.insert(source.line,
                        {cost / greatest, cost * 100 < total ? "<1%" : fill("%1%", qRound(cost * 100 / total)),
                         heatTip(counters)});
    }
    return heat;
}

/// For the margin, and in full.
std::pair<const char*, const char*> heatCaption(ProfileMetric metric) {
    switch (metric) {
    case ProfileMetric::Instructions: return {"instr", "the instructions executed"};
    case ProfileMetric::IdleLanes: return {"idle", "the idle lanes"};
    case ProfileMetric::ExcessSectors: return {"sectors", "the sectors beyond the ideal"};
    case ProfileMetric::BankConflicts: break;
    }
    return {"banks", "the bank conflicts"};
}

} // namespace

void followProfile(SourceEditor& editor, const Runner& runner) {
    const auto show = [&editor, &runner] {
        // The line numbers of a run from before the last edit would put the heat on other lines.
        const QList<LineProfile> profile = runner.isProfileOfCurrentSource() ? runner.profile() : QList<LineProfile>();
        const auto [caption, whole] = heatCaption(runner.metric());
        editor.showHeat(heatOf(profile, runner.metric(), editor.document().path()), caption,
                        fill("Each line's share of %1, in the last run on the emulator.", whole));
    };
    QObject::connect(&runner, &Runner::profileChanged, &editor, show);
    QObject::connect(&editor, &CodeView::loaded, &editor, show);
    show();
}

} // namespace warpdesk

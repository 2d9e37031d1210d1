#include "ui/editor/profile_heat.h"

#include "core/arch/hardware_limits.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/runner.h"

#include <QFileInfo>

namespace warpdesk {
namespace {

QStringList countsInWords(const Counters& counters) {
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
    return lines;
}

QString shareLabel(double part, double whole) {
    return part * 100 < whole ? "<1%" : fill("%1%", qRound(part * 100 / whole));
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
    for (const auto& [source, counters, accesses] : profile) {
        if (!isThisFile.contains(source.file))
            isThisFile.insert(source.file, fileIdentity(source.file) == fileIdentity(path));
        const auto cost = static_cast<double>(costOf(counters, metric));
        if (cost > 0 && isThisFile.value(source.file))
            heat.insert(source.line, {cost / greatest, shareLabel(cost, total),
                                      (countsInWords(counters) << "Estimated from PTX by the emulator").join('\n')});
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

/// A report may be from another machine and another day, so a line counts only where its text is the same.
QMap<int, LineHeat> heatOf(const HardwareCounters& counters, bool isReport, const SourceEditor& editor) {
    const QString path = editor.document().path();
    const QList<CountedLine> lines = counters.lines();
    const qint64 all = counters.stalls().total();
    qint64 most = 0;
    for (const CountedLine& line : lines)
        most = std::max(most, line.stalls.total());
    QMap<int, LineHeat> heat;
    for (const CountedLine& line : lines) {
        const auto& [file, number] = line.source;
        if (line.stalls.total() > 0 && number > 0 && number <= editor.lines() &&
            QFileInfo(file).fileName() == QFileInfo(path).fileName() &&
            (isReport
                 ? counters.sourceTexts.value({file, number}).trimmed() == toString(editor.lineBytes(number)).trimmed()
                 : fileIdentity(file) == fileIdentity(path)))
            heat.insert(number, measuredHeat(line.counters, line.stalls, most, all));
    }
    return heat;
}

} // namespace

QString measuredTip(const Counters& counters, const Stalls& stalls) {
    constexpr qsizetype mostReasons = 3;
    QStringList lines;
    for (const Stalls::Reason& reason : stalls.reasons().mid(0, mostReasons))
        lines.append(fill("%1, %2: %3", reason.title,
                          percentText(static_cast<double>(reason.samples) / static_cast<double>(stalls.total())),
                          reason.meaning));
    return (lines << countsInWords(counters) << "Measured by Nsight Compute").join('\n');
}

LineHeat measuredHeat(const Counters& counters, const Stalls& stalls, qint64 mostSamples, qint64 allSamples) {
    const auto samples = static_cast<double>(stalls.total());
    return {samples / static_cast<double>(mostSamples), shareLabel(samples, static_cast<double>(allSamples)),
            measuredTip(counters, stalls)};
}

void followProfile(SourceEditor& editor, const Workspace& workspace) {
    const Runner& runner = *workspace.runner;
    const Profiler& profiler = *workspace.profiler;
    const auto show = [&editor, &runner, &profiler] {
        // The line numbers of a run from before the last edit would put the heat on other lines.
        const bool isReport = !profiler.reportPath().isEmpty();
        if (profiler.counters() != nullptr && (isReport || runner.isOfCurrentSource())) {
            editor.showHeat(heatOf(*profiler.counters(), isReport, editor), "time",
                            "Each line's share of the samples of warps, by Nsight Compute.");
            return;
        }
        const QList<LineProfile> profile = runner.isProfileOfCurrentSource() ? runner.profile() : QList<LineProfile>();
        const auto [caption, whole] = heatCaption(runner.metric());
        editor.showHeat(heatOf(profile, runner.metric(), editor.document().path()), caption,
                        fill("Each line's share of %1, in the last run on the emulator.", whole));
    };
    QObject::connect(&runner, &Runner::profileChanged, &editor, show);
    QObject::connect(&profiler, &Profiler::sourceChanged, &editor, show);
    QObject::connect(&editor, &CodeView::loaded, &editor, show);
    show();
}

} // namespace warpdesk

#include "app/cli/run_text.h"

#include "app/cli/outcome.h"
#include "core/advice/wasteful_lines.h"
#include "core/arch/hardware_limits.h"
#include "core/launch/protocol/profile_figures.h"
#include "core/report/run_text.h"
#include "core/run/coverage.h"

#include <QFileInfo>

namespace warpdesk::cli {
namespace {

QByteArray buffersText(const QList<RunBuffer>& buffers) {
    if (buffers.isEmpty())
        return {};
    QList<QStringList> rows{{"Arg", "Buffer", "Type", "Min", "Max", "Mean", "NaNs", "Changed"}};
    for (const RunBuffer& buffer : buffers)
        rows.append(QStringList{buffer.number} << bufferCells(buffer) << (buffer.isChanged ? "yes" : "no"));
    return alignedTable(rows, "  ");
}

} // namespace

QByteArray runText(const Run& run) {
    QString text = run.output;
    if (!text.isEmpty() && !text.endsWith('\n'))
        text += '\n';
    if (run.geometry)
        text += launchLine(run) + '\n';
    text += buffersText(run.buffers);
    for (const Verification& verification : run.verifications)
        text += fill("  %1\n", verification);
    for (const QString& line : coverageLines(run))
        text += fill("  %1\n", line);
    for (const Diagnostic& advice : run.ok() ? accessAdvice(run.profile) : Diagnostics())
        text += fill("  %1: %2\n", shortPlace(advice.file, advice.line), advice.brief);
    return text.toUtf8() + (run.timing ? alignedTable(timingRows(*run.timing), "  ") : QByteArray());
}

QByteArray profileText(const Run& run) {
    if (run.profile.isEmpty())
        return {};
    QList<QStringList> rows{{"Line", "Warp instructions", "Active lanes", "Global requests", "Sectors", "Ideal sectors",
                             "Shared requests", "Bank conflicts"}};
    for (const auto& [source, counters, accesses] : run.profile)
        rows.append({shortPlace(source.file, source.line), toString(counters.instructions),
                     percentText(lanesPerInstruction(counters).value_or(0) / threadsPerWarp),
                     toString(counters.globalRequests), toString(counters.sectors), toString(counters.idealSectors),
                     toString(counters.sharedRequests), toString(counters.bankConflicts)});
    for (const auto& [title, count] :
         {std::pair("Bulk bytes", &Counters::bulkBytes), std::pair("Multiply-adds", &Counters::multiplyAdds)}) {
        if (std::ranges::none_of(run.profile,
                                 [count = count](const LineProfile& line) { return line.counters.*count > 0; }))
            continue;
        rows.first().append(title);
        for (qsizetype index = 0; index < run.profile.size(); ++index)
            rows[index + 1].append(toString(run.profile[index].counters.*count));
    }
    return alignedTable(rows, "  ");
}

QByteArray comparisonText(const QList<Run>& runs, const Run* reference) {
    QList<QStringList> rows{{"Device", "Result", "Kernel", "Speed-up", "With transfers"}};
    for (const Run& run : runs) {
        const auto faster = reference != nullptr ? speedUp(run, *reference) : std::nullopt;
        rows.append({run.place(), run.ok() ? "ok" : "failed",
                     run.timing ? preciseDuration(run.timing->kernel.median) : "-",
                     faster ? factorText(faster->kernel) : "-", faster ? factorText(faster->withTransfers) : "-"});
    }
    return alignedTable(rows);
}

} // namespace warpdesk::cli

#include "core/advice/wasteful_lines.h"

#include <algorithm>

namespace warpdesk {
namespace {

QString perRequest(qint64 total, qint64 requests) {
    return QString::number(static_cast<double>(total) / static_cast<double>(requests), 'g', 3);
}

} // namespace

QList<LineProfile> wastefulLines(const QList<LineProfile>& profile, ProfileMetric waste) {
    // What a line would cost without any waste.
    const auto least = waste == ProfileMetric::ExcessSectors ? &Counters::idealSectors : &Counters::sharedRequests;
    constexpr qint64 trafficPerWaste = 5;
    constexpr qint64 instructionsPerWaste = 50;
    constexpr qsizetype mostLines = 3;
    const auto wasteOf = [waste](const LineProfile& line) { return costOf(line.counters, waste); };
    qint64 traffic = 0;
    qint64 instructions = 0;
    for (const LineProfile& line : profile) {
        traffic += line.counters.*least + wasteOf(line);
        instructions += line.counters.instructions;
    }
    QList<LineProfile> lines = profile;
    lines.removeIf([&](const LineProfile& line) {
        const qint64 wasted = wasteOf(line);
        return wasted <= 0 || wasted < line.counters.*least || wasted * trafficPerWaste < traffic ||
               wasted * instructionsPerWaste < instructions;
    });
    std::ranges::stable_sort(lines, std::greater(), wasteOf);
    return lines.mid(0, mostLines);
}

QString sectorFigures(const Counters& counters) {
    return fill("%1 sectors per request, where %2 would do", perRequest(counters.sectors, counters.globalRequests),
                perRequest(counters.idealSectors, counters.globalRequests));
}

QString conflictFigures(const Counters& counters) {
    return fill("%1 in %2", counted(counters.bankConflicts, "bank conflict"),
                counted(counters.sharedRequests, "request"));
}

Diagnostics accessAdvice(const QList<LineProfile>& profile) {
    const QString estimate = " This is estimated from the PTX, so a GPU may count fewer.";
    Diagnostics advice;
    for (const auto& [source, counters, accesses] : wastefulLines(profile, ProfileMetric::ExcessSectors)) {
        const QString figures = sectorFigures(counters);
        advice.append(
            {.severity = Severity::Note,
             .message = fill("The global accesses of this line are not coalesced: they touch %1.", figures) + estimate,
             .file = source.file,
             .line = source.line,
             .code = "uncoalesced",
             .hint = "Let neighbouring threads of a warp access neighbouring elements.",
             .brief = "Uncoalesced: " + figures});
    }
    for (const auto& [source, counters, accesses] : wastefulLines(profile, ProfileMetric::BankConflicts)) {
        const QString figures = perRequest(counters.bankConflicts, counters.sharedRequests);
        advice.append({.severity = Severity::Note,
                       .message = fill("Lanes of a warp take turns at one bank of shared memory: this line has %1.",
                                       conflictFigures(counters)) +
                                  estimate,
                       .file = source.file,
                       .line = source.line,
                       .code = "bank-conflicts",
                       .hint = "Pad the array's rows, or let neighbouring threads access neighbouring elements.",
                       .brief = fill("Bank conflicts: %1 per request", figures)});
    }
    return advice;
}

} // namespace warpdesk

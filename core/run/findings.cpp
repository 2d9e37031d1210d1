#include "core/run/findings.h"

#include "core/compile/source/source_names.h"
#include "core/run/finding_causes.h"
#include "core/run/ptx_origins.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <map>

namespace warpdesk {
namespace {

/// The kind of fault comes first.
QString headedMessage(const QString& code, const QString& message) {
    static const QHash<QString, QString> headings{{"out-of-bounds", "Out of bounds"},
                                                  {"use-after-free", "Use after free"},
                                                  {"host-pointer", "Host pointer"},
                                                  {"misaligned", "Misaligned access"},
                                                  {"uninitialized-read", "Uninitialised read"},
                                                  {"data-race", "Data race"},
                                                  {"barrier-divergence", "Divergent threads"},
                                                  {"deadlock", "Deadlock"},
                                                  {"printf-format", "Bad format"},
                                                  {"shared-alias", "Overlapping arrays"},
                                                  {"missing-fence", "Missing fence"},
                                                  {"block-lifetime", "Block lifetime"},
                                                  {"bad-descriptor", "Bad descriptor"},
                                                  {"tensor-memory", "Tensor memory"},
                                                  {"register-count", "Register count"},
                                                  {"assert", "Failed assertion"}};
    const QString heading = headings.value(code);
    return heading.isEmpty() ? message : fill("%1. %2", heading, message);
}

QString nameOtherPlace(const SourceLine& other, int ptxLine, const QString& ownFile) {
    if (other.line == 0)
        return fill("PTX line %1", ptxLine);
    return other.file == ownFile ? fill("line %1", other.line)
                                 : fill("line %1 of %2", other.line, QFileInfo(other.file).fileName());
}

/// The driver prints one line for each thread that failed one.
Diagnostics failedAssertions(const QByteArray& printed, const DeviceBuild& built) {
    static const QRegularExpression assertion(
        R"(^(.*?):(\d+): .*: block: (\[.*?\]), thread: (\[.*?\]) Assertion `(.*)` failed\.$)",
        QRegularExpression::MultilineOption);
    Diagnostics found;
    QList<qint64> threads;
    QStringList sites;
    for (const auto& match : assertion.globalMatch(QString::fromUtf8(printed))) {
        const QString site = match.captured(1) + match.captured(2) + match.captured(5);
        if (!sites.contains(site)) {
            sites.append(site);
            found.append({.message = fill("The assertion `%1` failed in block %2, thread %3", match.captured(5),
                                          match.captured(3), match.captured(4)),
                          .file = SourceNames(built.build->file).userPath(match.captured(1)),
                          .line = match.captured(2).toInt(),
                          .code = "assert"});
            threads.append(0);
        }
        ++threads[sites.indexOf(site)];
    }
    for (qsizetype index = 0; index < found.size(); ++index)
        found[index].message +=
            threads[index] > 1 ? fill(", and in %1.", counted(threads[index] - 1, "other thread")) : QString(".");
    return found;
}

std::optional<Witness> witnessOf(const Finding& finding) {
    if (finding.kind == Finding::Kind::Stated || finding.kind == Finding::Kind::UnwrittenOutput)
        return std::nullopt;
    const VariablePlace& place = finding.memory;
    return Witness{coordinatesOf(finding.thread, finding.blockSize), coordinatesOf(finding.block, finding.gridSize),
                   place.elementBytes > 0 ? place.variable : QString(), place.index};
}

} // namespace

Diagnostics placeFindings(const QList<Finding>& findings, const Build& build) {
    if (findings.isEmpty())
        return {};
    const PtxOrigins origins(build);
    QList<PlacedFinding> sites;
    for (const Finding& finding : findings)
        sites.append({finding, origins.of(finding.ptxLine, finding.callPtxLines.value(0, finding.otherPtxLine)),
                      origins.of(finding.otherPtxLine, finding.callPtxLines.value(1))});
    putRacesBeforeTheirReads(sites);
    QList<int> causes = causesOf(sites);
    Diagnostics placed;
    for (const auto& [finding, own, other] : std::as_const(sites)) {
        const int cause = causes.takeFirst();
        const QString otherLine = nameOtherPlace(other, finding.otherPtxLine, own.file);
        const bool isRace = finding.code == "data-race" || finding.code == "missing-fence";
        const CallChain chain = isRace ? origins.chainOf(finding.ptxLine, finding.callPtxLines.value(0)) : CallChain();
        const CallChain otherChain =
            isRace ? origins.chainOf(finding.otherPtxLine, finding.callPtxLines.value(1)) : CallChain();
        const auto lineOf = [&, file = own.file](const Deed& deed) {
            return nameOtherPlace(origins.of(deed.ptxLine, deed.callPtxLine), deed.ptxLine, file);
        };
        const FindingWords words =
            wordsFor(finding, otherLine,
                     finding.isOtherFirst ? placesOfRace(chain, otherChain) : placesOfRace(otherChain, chain), lineOf);
        QString message =
            finding.kind == Finding::Kind::UnwrittenOutput ? words.message : headedMessage(finding.code, words.message);
        if (finding.otherPtxLine > 0 && !words.namesOtherLine && other != own)
            message += fill(" See also %1.", otherLine);
        if (finding.count > 1)
            message += fill(" It happened %1 times.", finding.count);
        placed.append({.severity = finding.isWarning ? Severity::Warning : Severity::Error,
                       .message = message,
                       .file = own.file,
                       .line = own.line,
                       .code = finding.code,
                       .hint = words.hint,
                       .ptxLine = origins.shownLine(finding.ptxLine),
                       .brief = briefWordsFor(finding, otherLine),
                       .cause = cause,
                       .witness = witnessOf(finding)});
        const auto addNote = [&](const QString& text, const SourceLine& place, int ptxLine = 0) {
            if (place.line > 0 || ptxLine > 0)
                placed.append({.severity = Severity::Note,
                               .message = text,
                               .file = place.file,
                               .line = place.line,
                               .ptxLine = ptxLine > 0 ? origins.shownLine(ptxLine) : 0,
                               .cause = cause});
        };
        if (finding.otherPtxLine > 0 && !words.otherMessage.isEmpty())
            addNote(words.otherMessage, other, finding.otherPtxLine);
        for (const auto& [deed, text] : words.notes)
            addNote(text, origins.of(deed.ptxLine, deed.callPtxLine), deed.ptxLine);
        for (const SourceLine& call : chain == otherChain ? CallChain() : otherChain.mid(1))
            addNote("The earlier access is under this call.", call);
        for (const SourceLine& call : chain.mid(1))
            addNote(chain == otherChain ? "Both accesses are under this call." : "The later access is under this call.",
                    call);
        addNote("That PTX came from this line.", origins.foreignOriginOf(finding.ptxLine));
    }
    return placed;
}

QList<LineProfile> joinedByLine(const QList<LineProfile>& parts) {
    QMap<std::pair<QString, int>, LineProfile> lines;
    for (const LineProfile& part : parts) {
        LineProfile& line = lines[{part.source.file, part.source.line}];
        line.source = part.source;
        line.counters += part.counters;
        line.accesses += part.accesses;
    }
    return lines.values();
}

QList<LineProfile> placeProfile(const QList<PtxLineCounters>& profile, const Build& build) {
    if (profile.isEmpty())
        return {};
    const PtxOrigins origins(build);
    QList<LineProfile> placed;
    for (const PtxLineCounters& line : profile)
        if (const SourceLine source = origins.of(line.ptxLine); source.line > 0)
            placed.append({source, line.counters, line.worstAccess ? QList{line} : QList<PtxLineCounters>()});
    return joinedByLine(placed);
}

Diagnostics explainFailure(const LaunchReport& report, const DeviceBuild& built) {
    if (const Diagnostics assertions = failedAssertions(report.kernel.errors, built); !assertions.isEmpty())
        return assertions;
    Diagnostic failure = toDiagnostic(*report.failure, built.build->file);
    if (report.failure->kind == ErrorKind::Rejected && built.device.kind != RunDevice::Kind::Emulator) {
        failure.code = "kernel-fault";
        if (built.device.kind == RunDevice::Kind::Cuda)
            failure.hint = (failure.hint + " A run on the emulator names the line.").trimmed();
    }
    return {failure};
}

} // namespace warpdesk

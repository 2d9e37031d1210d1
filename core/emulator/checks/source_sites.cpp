#include "core/emulator/checks/source_sites.h"

#include "core/base/format.h"
#include "core/ptx/source_map.h"

namespace warpdesk::emulator {

QList<Finding> joinBySourceLine(const QList<Finding>& findings, const ptx::Module& module) {
    if (findings.size() < 2)
        return findings;
    const ptx::SourceMap map(module);
    const auto placeOf = [&](int ptxLine) {
        const QList<SourceLine> origin = map.originOf(ptxLine);
        QString place = origin.isEmpty() || origin.first().line == 0 ? toString(ptxLine) : QString();
        for (const SourceLine& frame : origin)
            place += fill("\n%1:%2", frame.file, frame.line);
        return place;
    };
    QList<Finding> joined;
    QHash<QStringList, qsizetype> indexOfSite;
    for (const Finding& finding : findings) {
        // An unwritten value has one site, its load, wherever it is used.
        QStringList site{placeOf(finding.ptxLine),
                         placeOf(finding.code == "uninitialized-read" ? 0 : finding.otherPtxLine)};
        site.sort();
        site << finding.code << (finding.isWarning ? "warning" : "error");
        if (const auto known = indexOfSite.constFind(site); known != indexOfSite.cend()) {
            joined[*known].count += finding.count;
        } else {
            indexOfSite.insert(site, joined.size());
            joined.append(finding);
        }
    }
    return joined;
}

} // namespace warpdesk::emulator

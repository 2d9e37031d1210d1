#include "core/run/finding_causes.h"

#include <algorithm>

namespace warpdesk {
namespace {

bool isRace(const Finding& finding) {
    return finding.code == "data-race";
}

/// One missing bounds check lets the same thread pass the end of several arrays, at the same index.
bool isSameOverrun(const Finding& one, const Finding& other) {
    return one.kind == Finding::Kind::OutOfBounds && other.kind == one.kind && one.thread == other.thread &&
           one.block == other.block && one.memory.index == other.memory.index;
}

/// One barrier next to the line that they share orders them all.
bool lackSameBarrier(const PlacedFinding& one, const PlacedFinding& other) {
    return isRace(one.finding) && one.finding.kind == other.finding.kind && one.other == other.other;
}

/// A read that runs ahead of its write finds nothing there.
bool readsAheadOf(const PlacedFinding& read, const PlacedFinding& race) {
    return read.finding.kind == Finding::Kind::UnwrittenRead && isRace(race.finding) &&
           read.finding.memory.variable == race.finding.memory.variable &&
           (read.own == race.own || read.own == race.other);
}

bool haveOneCause(const PlacedFinding& one, const PlacedFinding& other) {
    const bool isSameSite = one.own.line > 0 && one.own == other.own && one.finding.code == other.finding.code;
    return isSameSite || isSameOverrun(one.finding, other.finding) || lackSameBarrier(one, other) ||
           readsAheadOf(one, other) || readsAheadOf(other, one);
}

} // namespace

void putRacesBeforeTheirReads(QList<PlacedFinding>& findings) {
    for (auto read = findings.begin(); read != findings.end(); ++read)
        if (const auto race =
                std::find_if(read, findings.end(), [&](const PlacedFinding& one) { return readsAheadOf(*read, one); });
            race != findings.end())
            std::rotate(read, race, race + 1);
}

QList<int> causesOf(const QList<PlacedFinding>& findings) {
    QList<int> causes;
    for (const PlacedFinding& finding : findings) {
        const auto earlier = findings.begin() + causes.size();
        const auto related = std::find_if(findings.begin(), earlier,
                                          [&](const PlacedFinding& one) { return haveOneCause(one, finding); });
        const int cause = related != earlier ? causes[related - findings.begin()] : static_cast<int>(causes.size()) + 1;
        causes.append(cause);
    }
    return causes;
}

} // namespace warpdesk

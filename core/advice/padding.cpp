#include "core/advice/padding.h"

#include "core/advice/access_picture.h"

#include <algorithm>

namespace warpdesk {
namespace {

constexpr int bytesOfAllBanks = 128;

AccessSample paddedSample(AccessSample sample, const Padding& padding) {
    for (qint64& address : sample.addresses)
        if (address >= sample.variableStart)
            address += (address - sample.variableStart) / padding.rowBytes * padding.addedBytes;
    return sample;
}

qint64 conflictsWith(const Padding& padding, const QList<PtxLineCounters>& accesses) {
    qint64 conflicts = 0;
    for (const PtxLineCounters& access : accesses) {
        const AccessPicture picture = pictureOf(paddedSample(*access.worstAccess, padding));
        conflicts += (picture.cost - picture.idealCost) * access.counters.sharedRequests;
    }
    return conflicts;
}

/// A step of a few elements is no row. For those, the usual cure is a gap after each round of the banks.
QList<qint64> possibleRows(const AccessSample& sample) {
    constexpr qint64 shortestRow = 32;
    QList<qint64> rows;
    for (qsizetype lane = 1; lane < sample.addresses.size(); ++lane)
        if (const qint64 step = std::abs(sample.addresses[lane] - sample.addresses[lane - 1]);
            std::min(sample.addresses[lane], sample.addresses[lane - 1]) >= 0 && step >= shortestRow &&
            sample.variableBytes % step == 0 && !rows.contains(step))
            rows.append(step);
    return rows.isEmpty() ? QList<qint64>{bytesOfAllBanks} : rows;
}

} // namespace

std::optional<Padding> findPadding(const AccessSample& sample, const QList<LineProfile>& profile) {
    constexpr int mostAdded = 64;
    if (!sample.isShared || sample.waste == 0 || sample.variable.isEmpty())
        return std::nullopt;
    // An unrolled loop has hundreds of accesses. One of each kind serves to choose, and all of them to judge.
    QList<PtxLineCounters> all;
    QList<PtxLineCounters> distinct;
    for (const LineProfile& line : profile) {
        all += line.accesses;
        distinct += distinctAccessesOf(line);
    }
    for (QList<PtxLineCounters>* accesses : {&all, &distinct})
        accesses->removeIf([&](const PtxLineCounters& access) {
            return !access.worstAccess->isShared || access.worstAccess->variableStart != sample.variableStart;
        });
    int widest = 4;
    int narrowest = sample.bytes;
    for (const PtxLineCounters& access : std::as_const(distinct)) {
        widest = std::max(widest, access.worstAccess->bytes);
        narrowest = std::min(narrowest, access.worstAccess->bytes);
    }
    const int waysBefore = pictureOf(sample).ways;
    std::optional<Padding> best;
    for (const qint64 row : possibleRows(sample))
        // Wide accesses must stay aligned.
        for (int added = widest; added <= mostAdded && row % widest == 0; added += widest) {
            Padding padding{sample.variable, row, added, narrowest};
            padding.waysAfter = pictureOf(paddedSample(sample, padding)).ways;
            padding.conflictsAfter = conflictsWith(padding, distinct);
            if (padding.waysAfter < waysBefore && (!best || padding.conflictsAfter < best->conflictsAfter))
                best = padding;
        }
    if (!best)
        return std::nullopt;
    best->conflictsBefore = conflictsWith({.rowBytes = 1}, all);
    best->conflictsAfter = conflictsWith(*best, all);
    return best->conflictsAfter * 2 <= best->conflictsBefore ? best : std::nullopt;
}

QString toString(const Padding& padding) {
    return fill("Pad each row of %1 from %2 to %3 elements of %4", padding.variable,
                padding.rowBytes / padding.elementBytes, (padding.rowBytes + padding.addedBytes) / padding.elementBytes,
                counted(padding.elementBytes, "byte"));
}

QString effectOf(const Padding& padding) {
    if (padding.conflictsAfter == 0)
        return fill("On the recorded addresses, no access to %1 then has a conflict.", padding.variable);
    return fill(
        "On the recorded addresses, this access then has %1, and %2 keeps %3 of its conflicts.",
        padding.waysAfter == 1 ? "no conflict" : fill("a %1-way conflict", padding.waysAfter), padding.variable,
        percentText(static_cast<double>(padding.conflictsAfter) / static_cast<double>(padding.conflictsBefore)));
}

} // namespace warpdesk

#include "core/advice/access_picture.h"

#include "core/arch/hardware_limits.h"
#include "core/inspect/sass/mix.h"
#include "core/launch/protocol/profile_figures.h"

#include <algorithm>

namespace warpdesk {
namespace {

constexpr int pictureWordBytes = 4;
constexpr int pictureRowBytes = AccessPicture::wordsPerRow * pictureWordBytes;
constexpr int pictureSectorBytes = AccessPicture::wordsPerSector * pictureWordBytes;

void markLane(AccessPicture::Row& row, const AccessSample& sample, int lane) {
    const qint64 first = sample.addresses[lane] % pictureRowBytes / pictureWordBytes;
    for (qint64 word = 0; word * pictureWordBytes < sample.bytes; ++word)
        row.lanes.at(static_cast<std::size_t>((first + word) % AccessPicture::wordsPerRow)).append(lane);
}

/// Wide accesses are served by half or quarter warps, as many lanes as fill the banks.
AccessPicture pictureOfBanks(const AccessSample& sample) {
    const int unitBytes = std::max(sample.bytes, pictureWordBytes);
    const int lanesPerGroup = std::max(pictureRowBytes / unitBytes, 1);
    AccessPicture picture{.headline = "No conflict"};
    for (int first = 0; first < sample.addresses.size(); first += lanesPerGroup) {
        const qsizetype firstRow = picture.rows.size();
        QMap<qint64, QList<qint64>> unitsByBank;
        QMap<qint64, QList<int>> lanesByBank;
        for (int lane = first; lane < first + lanesPerGroup; ++lane) {
            const qint64 address = sample.addresses.value(lane, AccessSample::absent);
            if (address < 0)
                continue;
            const qint64 bank = address / unitBytes * unitBytes % pictureRowBytes / pictureWordBytes;
            QList<qint64>& units = unitsByBank[bank];
            if (!units.contains(address / unitBytes))
                units.append(address / unitBytes);
            lanesByBank[bank].append(lane);
            const qsizetype pass = units.indexOf(address / unitBytes);
            if (firstRow + pass == picture.rows.size())
                picture.rows.append({.title = fill("Pass %1", picture.rows.size() + 1), .isExtra = pass > 0});
            markLane(picture.rows[firstRow + pass], sample, lane);
        }
        picture.idealCost += unitsByBank.isEmpty() ? 0 : 1;
        for (const auto& [bank, units] : unitsByBank.asKeyValueRange())
            if (units.size() > picture.ways) {
                picture.ways = static_cast<int>(units.size());
                picture.headline = fill("%1-way conflict", picture.ways);
                picture.detail = fill("From bank %3, %1 want %2 different words, so they take turns.",
                                      describeLanes(lanesByBank[bank]), units.size(), bank);
            }
    }
    picture.cost = static_cast<int>(picture.rows.size());
    return picture;
}

AccessPicture pictureOfSectors(const AccessSample& sample) {
    QMap<qint64, AccessPicture::Row> rows;
    QSet<qint64> sectors;
    QSet<qint64> places;
    QMap<qint64, int> steps;
    for (int lane = 0; lane < sample.addresses.size(); ++lane) {
        const qint64 address = sample.addresses[lane];
        if (address < 0)
            continue;
        AccessPicture::Row& row = rows[address / pictureRowBytes];
        row.title = fill("Byte %1", address / pictureRowBytes * pictureRowBytes - sample.variableStart);
        markLane(row, sample, lane);
        sectors.insert(address / pictureSectorBytes);
        places.insert(address);
        if (const qint64 before = sample.addresses.value(lane - 1, AccessSample::absent); before >= 0)
            ++steps[std::abs(address - before)];
    }
    AccessPicture picture{
        rows.values(), static_cast<int>(sectors.size()),
        static_cast<int>((places.size() * sample.bytes + pictureSectorBytes - 1) / pictureSectorBytes)};
    if (picture.cost <= picture.idealCost) {
        picture.headline = "Coalesced: " + counted(picture.cost, "sector");
        return picture;
    }
    picture.headline = fill("%1, where %2 would do", counted(picture.cost, "sector"), picture.idealCost);
    const auto usual = std::ranges::max_element(steps);
    picture.detail = usual == steps.end() || *usual * 2 < places.size() - 1 ? "The lanes' addresses are scattered."
                     : usual.key() > sample.bytes
                         ? fill("Neighbouring lanes are %1 bytes apart, and each uses %2.", usual.key(), sample.bytes)
                         : "Neighbouring lanes are side by side, but their runs do not start and end with sectors.";
    return picture;
}

} // namespace

QString describeLanes(const QList<int>& lanes) {
    if (lanes.size() > 2 && lanes.last() - lanes.first() + 1 == lanes.size())
        return fill("lanes %1 to %2", lanes.first(), lanes.last());
    QStringList numbers;
    for (const int lane : lanes)
        numbers.append(toString(lane));
    const QString last = numbers.takeLast();
    return numbers.isEmpty() ? "lane " + last : fill("lanes %1 and %2", numbers.join(", "), last);
}

AccessPicture pictureOf(const AccessSample& sample) {
    return sample.isShared ? pictureOfBanks(sample) : pictureOfSectors(sample);
}

QString titleOf(const AccessSample& sample) {
    const QString space = sample.isShared ? "shared memory" : "global memory";
    return fill(sample.isWrite ? "Store of %1 to %2" : "Load of %1 from %2", counted(sample.bytes, "byte"),
                sample.variable.isEmpty() ? space : sample.variable);
}

qint64 accessWasteOf(const Counters& counters) {
    return costOf(counters, ProfileMetric::BankConflicts) + costOf(counters, ProfileMetric::ExcessSectors);
}

QList<PtxLineCounters> distinctAccessesOf(const LineProfile& line) {
    const auto looksOf = [](const PtxLineCounters& access) {
        const AccessSample& sample = *access.worstAccess;
        return std::tuple(sample.isShared, sample.isWrite, sample.bytes, sample.variable, sample.waste);
    };
    QList<PtxLineCounters> distinct;
    for (const PtxLineCounters& access : line.accesses) {
        if (const auto alike = std::ranges::find(distinct, looksOf(access), looksOf); alike != distinct.end())
            alike->add(access);
        else
            distinct.append(access);
    }
    std::ranges::stable_sort(distinct, std::greater(),
                             [](const PtxLineCounters& access) { return accessWasteOf(access.counters); });
    return distinct;
}

QString mergeNote(const AccessSample& sample, const SourceLine& source, const SassFunction& function) {
    const QString name = fill("%1%2", sample.isWrite ? "ST" : "LD", sample.isShared ? "S" : "G");
    int widest = 0;
    for (const SassLine& line : function.lines)
        if (const QString opcode = line.opcode(); opcode.section('.', 0, 0) == name && line.origin.contains(source))
            widest = std::max(widest, accessBits(opcode) / 8);
    if (widest <= sample.bytes)
        return {};
    return fill("ptxas merged accesses of this line into ones of %1 bytes (%2.%3), so the count from the PTX is too "
                "high, and a GPU's pattern may differ.",
                widest, name, 8 * widest);
}

} // namespace warpdesk

#pragma once

#include "core/inspect/sass/sass.h"
#include "core/run/run.h"

#include <array>

/// What one request does to the banks of shared memory, or to the sectors of global memory.
namespace warpdesk {

struct AccessPicture {
    static constexpr int wordsPerRow = 32;
    static constexpr int wordsPerSector = 8;

    /// In shared memory one pass over the 32 banks; in global memory one line of 128 bytes.
    struct Row {
        QString title;
        std::array<QList<int>, wordsPerRow> lanes; ///< Those that use each word.
        bool isExtra = false;                      ///< A pass that only a conflict makes necessary.
    };

    QList<Row> rows;
    int cost = 0;      ///< Passes or sectors.
    int idealCost = 0; ///< The fewest that would do.
    int ways = 1;      ///< The most different words that lanes want from one bank at once.
    QString headline;  ///< "4-way conflict", "32 sectors, where 4 would do".
    QString detail;    ///< Who collides, or how far apart the lanes are.
};

[[nodiscard]] AccessPicture pictureOf(const AccessSample& sample);

/// "lane 3", "lanes 0, 8, 16 and 24", "lanes 0 to 31".
[[nodiscard]] QString describeLanes(const QList<int>& lanes);

/// "Load of 4 bytes from tile".
[[nodiscard]] QString titleOf(const AccessSample& sample);

/// Bank conflicts and excess sectors together.
[[nodiscard]] qint64 accessWasteOf(const Counters& counters);

/// A line's accesses, the most wasteful first. Those that look alike, as in an unrolled loop, are joined.
[[nodiscard]] QList<PtxLineCounters> distinctAccessesOf(const LineProfile& line);

/// Says so if ptxas joined the line's accesses of that kind into wider ones. Otherwise it is empty.
[[nodiscard]] QString mergeNote(const AccessSample& sample, const SourceLine& source, const SassFunction& function);

} // namespace warpdesk

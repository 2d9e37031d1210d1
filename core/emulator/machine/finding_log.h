#pragma once

#include "core/launch/protocol/finding.h"

#include <map>

namespace warpdesk::emulator {

using Fault = Finding::Kind;

/// What sites are told apart by. Each has a code.
enum class Problem : quint8 {
    Unsupported,
    OutOfBounds,
    Misaligned,
    Unwritten,
    Race,
    SameValueRace,
    FormalRace, ///< By the memory model, though it works on a GPU.
    TileRace,   ///< Between the lanes of a warp, in the memory that cooperative groups keep for large tiles.
    Divergence,
    Deadlock,
    PrintFormat,
    SharedAlias,
    MissingFence,
    MissingFenceBetweenWrites,
    EarlyExit,
    LooseExit, ///< Before a store has read its source, or an arrival has come. That mostly works on a GPU.
    BadDescriptor,
    TensorMemory,
    Registers,
    Assertion
};

/// A finding whose repeats are still being gathered.
struct LoggedFinding {
    Problem problem = Problem::Unsupported;
    Finding finding;
    qint64 block = 0;
    bool isWithinWarp = false; ///< For a race: each time, its two threads were of one warp.

    void addRepeats(qint64 count, bool areWithinWarp) {
        finding.count += count;
        isWithinWarp &= areWithinWarp;
    }
};

/// Completes the findings with what only all repeats together can tell.
[[nodiscard]] QList<Finding> findingsOf(const QList<LoggedFinding>& logged);

/// Keeps one finding for each site, and counts the repeats.
class FindingLog {
public:
    struct Site {
        Problem problem = Problem::Unsupported;
        int line = 0;
        int otherLine = 0; ///< The two lines name the same site in either order.

        auto operator<=>(const Site&) const = default;
    };

    /// The new finding, for the caller to fill in; null for a repeat, and once the log is full.
    [[nodiscard]] Finding* add(Site site, qint64 block, bool isWithinWarp = false);
    /// Of two findings at one site, keeps that of the earlier block, so that the cores' timing does not show.
    void merge(const FindingLog& other);

    [[nodiscard]] bool isEmpty() const { return entries_.empty(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool isFullOf(Problem problem) const;
    [[nodiscard]] bool hasErrors() const;
    /// By PTX line.
    [[nodiscard]] QList<LoggedFinding> entries() const;

private:
    std::map<Site, LoggedFinding> entries_;
    std::array<int, static_cast<std::size_t>(Problem::Assertion) + 1> sitesByProblem_{};
};

} // namespace warpdesk::emulator

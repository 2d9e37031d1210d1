#pragma once

#include "core/launch/finding.h"

#include <map>

namespace warpdesk::emulator {

enum class Problem : quint8 {
    Unsupported,
    OutOfBounds,
    Misaligned,
    Unwritten,
    Race,
    SameValueRace,
    Divergence,
    Deadlock,
    Assertion
};

/// Keeps one finding for each site, and counts the repeats.
class FindingLog {
public:
    struct Site {
        Problem problem = Problem::Unsupported;
        int line = 0;
        int otherLine = 0; ///< The two lines name the same site in either order.

        auto operator<=>(const Site&) const = default;
    };

    /// The new finding, for the caller to word; null for a repeat, and once the log is full.
    [[nodiscard]] Finding* add(Site site, qint64 block);
    /// Of two findings at one site, keeps that of the earlier block, so that the cores' timing does not show.
    void merge(const FindingLog& other);

    [[nodiscard]] bool isEmpty() const { return entries_.empty(); }
    [[nodiscard]] bool hasErrors() const;
    /// By PTX line.
    [[nodiscard]] QList<Finding> findings() const;

private:
    struct Entry {
        Finding finding;
        qint64 block = 0;
    };

    std::map<Site, Entry> entries_;
    std::array<int, static_cast<std::size_t>(Problem::Assertion) + 1> sitesByProblem_{};
};

} // namespace warpdesk::emulator

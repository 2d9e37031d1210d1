#include "core/emulator/machine/finding_log.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int maxSitesPerProblem = 200;
constexpr std::array problemCodes{"unsupported-instruction",
                                  "out-of-bounds",
                                  "misaligned",
                                  "uninitialized-read",
                                  "data-race",
                                  "data-race",
                                  "data-race",
                                  "data-race",
                                  "barrier-divergence",
                                  "deadlock",
                                  "printf-format",
                                  "shared-alias",
                                  "missing-fence",
                                  "missing-fence",
                                  "block-lifetime",
                                  "block-lifetime",
                                  "bad-descriptor",
                                  "tensor-memory",
                                  "register-count",
                                  "assert"};

bool isMild(Problem problem) {
    return problem == Problem::SameValueRace || problem == Problem::FormalRace ||
           problem == Problem::MissingFenceBetweenWrites || problem == Problem::LooseExit;
}

} // namespace

QList<Finding> findingsOf(const QList<LoggedFinding>& logged) {
    QList<Finding> findings;
    for (const LoggedFinding& entry : logged) {
        findings.append(entry.finding);
        findings.last().isWithinWarp = entry.isWithinWarp;
    }
    return findings;
}

Finding* FindingLog::add(Site site, qint64 block, bool isWithinWarp) {
    const Site key{site.problem, std::max(site.line, site.otherLine), std::min(site.line, site.otherLine)};
    if (const auto known = entries_.find(key); known != entries_.end()) {
        known->second.addRepeats(1, isWithinWarp);
        return nullptr;
    }
    if (isFullOf(site.problem))
        return nullptr;
    const auto problem = static_cast<std::size_t>(site.problem);
    ++sitesByProblem_[problem];
    LoggedFinding& entry = entries_[key] = {site.problem,
                                            {.code = problemCodes[problem],
                                             .isWarning = isMild(site.problem),
                                             .ptxLine = site.line,
                                             .otherPtxLine = site.otherLine},
                                            block,
                                            isWithinWarp};
    return &entry.finding;
}

void FindingLog::merge(const FindingLog& other) {
    for (const auto& [site, entry] : other.entries_) {
        const auto own = entries_.find(site);
        if (own == entries_.end()) {
            if (!isFullOf(site.problem)) {
                entries_.emplace(site, entry);
                ++sitesByProblem_[static_cast<std::size_t>(site.problem)];
            }
            continue;
        }
        LoggedFinding later = entry;
        if (later.block < own->second.block)
            std::swap(later, own->second);
        own->second.addRepeats(later.finding.count, later.isWithinWarp);
    }
}

bool FindingLog::isFullOf(Problem problem) const {
    return sitesByProblem_[static_cast<std::size_t>(problem)] == maxSitesPerProblem;
}

bool FindingLog::hasErrors() const {
    return std::ranges::any_of(entries_, [](const auto& entry) { return !entry.second.finding.isWarning; });
}

QList<LoggedFinding> FindingLog::entries() const {
    QList<LoggedFinding> kept;
    for (const auto& [site, entry] : entries_) {
        // Lines that race in earnest need no warning that they also do harmlessly.
        if (!isMild(site.problem) || !entries_.contains({Problem::Race, site.line, site.otherLine}))
            kept.append(entry);
    }
    std::ranges::stable_sort(kept, {}, [](const LoggedFinding& entry) { return entry.finding.ptxLine; });
    return kept;
}

} // namespace warpdesk::emulator

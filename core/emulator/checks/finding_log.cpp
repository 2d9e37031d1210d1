#include "core/emulator/checks/finding_log.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int maxSitesPerProblem = 200;
constexpr std::array problemCodes{"unsupported-instruction", "out-of-bounds", "misaligned",
                                  "uninitialized-read",      "data-race",     "data-race",
                                  "barrier-divergence",      "deadlock",      "assert"};

} // namespace

Finding* FindingLog::add(Site site, qint64 block) {
    const Site key{site.problem, std::max(site.line, site.otherLine), std::min(site.line, site.otherLine)};
    if (const auto known = entries_.find(key); known != entries_.end()) {
        ++known->second.finding.count;
        return nullptr;
    }
    const auto problem = static_cast<std::size_t>(site.problem);
    if (sitesByProblem_[problem] == maxSitesPerProblem)
        return nullptr;
    ++sitesByProblem_[problem];
    Entry& entry = entries_[key] = {{.code = problemCodes[problem],
                                     .isWarning = site.problem == Problem::SameValueRace,
                                     .ptxLine = site.line,
                                     .otherPtxLine = site.otherLine},
                                    block};
    return &entry.finding;
}

void FindingLog::merge(const FindingLog& other) {
    for (const auto& [site, entry] : other.entries_) {
        const auto [own, isNew] = entries_.try_emplace(site, entry);
        if (isNew)
            continue;
        const qint64 count = own->second.finding.count + entry.finding.count;
        if (entry.block < own->second.block)
            own->second = entry;
        own->second.finding.count = count;
    }
}

bool FindingLog::hasErrors() const {
    return std::ranges::any_of(entries_, [](const auto& entry) { return !entry.second.finding.isWarning; });
}

QList<Finding> FindingLog::findings() const {
    QList<Finding> findings;
    for (const auto& [site, entry] : entries_) {
        // Lines that race with different values need no warning that they also do with equal ones.
        if (site.problem != Problem::SameValueRace || !entries_.contains({Problem::Race, site.line, site.otherLine}))
            findings.append(entry.finding);
    }
    std::ranges::stable_sort(findings, {}, &Finding::ptxLine);
    return findings;
}

} // namespace warpdesk::emulator

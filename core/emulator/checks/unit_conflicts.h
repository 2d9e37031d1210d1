#pragma once

#include "core/emulator/checks/access_history.h"
#include "core/emulator/checks/ordering.h"
#include "core/emulator/machine/finding_log.h"
#include "core/emulator/machine/unit_work.h"

namespace warpdesk::emulator {

/// Holds a unit's access against the marks that earlier ones have left, reports its races and missing proxy fences, and
/// adds its own mark. Long runs of cells have one mark, so each verdict is kept for the cells that follow.
class UnitConflictSearch {
public:
    /// `own` is the mark of the lane that issued it.
    UnitConflictSearch(Warp& warp, const UnitAccess& access, const Ordering& ordering, const EventLog& events,
                       Mark own);

    /// The run lies within the page, from `offset` on.
    void visit(ShadowPage& page, std::size_t offset, const ByteRun& run);

    [[nodiscard]] bool hasFoundRace() const { return !racingInstructions_.empty(); }
    [[nodiscard]] bool mayHaveMissedRace() const { return mayHaveMissedRace_; }

private:
    /// The least over the threads that issue it.
    [[nodiscard]] Ordering::Order orderOf(Mark earlier) const;
    [[nodiscard]] bool lacksProxyFence(Mark earlier) const;
    [[nodiscard]] bool isSuperseded(Mark earlier, int place);
    void judge(Mark earlier, AccessKind other, quint64 at);
    void addMark(ShadowPage& page, std::size_t first, std::size_t end);

    Warp& warp_;
    const UnitAccess& access_;
    const Ordering& ordering_;
    const EventLog& events_;
    Mark own_;
    Mark floor_;
    AccessKind kind_;
    quint32 rivalRows_;
    std::array<Mark, 64> judged_{};
    std::array<std::pair<Mark, bool>, ShadowPage::placesPerKind> lastInPlace_{};
    std::vector<int> racingInstructions_; ///< Each is reported once, as is a missing fence.
    bool hasReportedFence_ = false;
    bool mayHaveMissedRace_ = false;
};

} // namespace warpdesk::emulator

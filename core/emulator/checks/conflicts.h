#pragma once

#include "core/emulator/checks/mark_writer.h"
#include "core/emulator/machine/access.h"

namespace warpdesk::emulator {

/// Where only whole warps and blocks synchronise, a third lane that reads the same as two before it adds nothing.
[[nodiscard]] LaneMask lanesToCheck(const Access& access, Space space, const Program& program);

/// A number for the word at which the lane's bytes start, in any space.
[[nodiscard]] inline quint64 wordOf(const Access& access, int lane) {
    return reinterpret_cast<quintptr>(access.host[lane]) / wordBytes;
}

/// The rows of a page whose kinds can conflict with this one.
[[nodiscard]] quint32 rivalRowsOf(AccessKind kind);
[[nodiscard]] bool isInCluster(Warp& warp, qint64 block);
/// Why two accesses are ordered only in practice.
[[nodiscard]] Finding::Gap gapInPractice(const Program& program);
/// Gives a finding about the warp's current instruction the earlier access's thread, unit and place in the code.
void describeOtherAccess(Finding& finding, Warp& warp, const EventLog& events, Mark earlier);

/// Holds one access of a warp against the marks that earlier ones have left, reports its races, and adds its own marks.
class ConflictSearch {
public:
    ConflictSearch(Warp& warp, const Access& access, const MarkWriter& marks);

    /// The lane's bytes start at `offset` in the page, whose cells fit them.
    void visit(ShadowPage& page, std::size_t offset, int lane);
    /// The same for a whole warp that takes one cell after another. False, with nothing done, unless that is plainly no
    /// race.
    [[nodiscard]] bool visitRun(ShadowPage& page, std::size_t offset);

    [[nodiscard]] bool hasFoundRace() const { return hasFoundRace_; }
    /// A write was ordered after all accesses that a cell has room for, and there may have been more.
    [[nodiscard]] bool mayHaveMissedRace() const { return mayHaveMissedRace_; }

private:
    struct Conflict {
        Mark earlier = 0;
        std::size_t cell = 0;
        Fault fault = Fault::Stated;
        Finding::Gap gap = Finding::Gap::Barrier;
        int rank = 0; ///< Of the conflicts of one lane, the highest is reported.
    };

    [[nodiscard]] bool storesSameValue(int lane, Mark earlier) const;
    /// Returns whether there is a live mark that could conflict, ordered or not.
    bool check(ShadowPage& page, std::size_t cell, int lane, Conflict& worst);
    [[nodiscard]] Conflict judge(ShadowPage& page, std::size_t cell, int lane, Mark earlier, AccessKind other);
    [[nodiscard]] bool isFlag(const ShadowPage& page, std::size_t cell) const;
    void report(const Conflict& conflict, int lane, qint64 byte);

    Warp& warp_;
    const Access& access_;
    MarkWriter marks_;
    Mark floor_;
    quint32 rivalRows_; ///< Those whose kinds can conflict with this one.
    bool isPlainWrite_;
    quint32 agreeingWarps_ = 0; ///< For the cell at hand.
    bool hasFoundRace_ = false;
    bool mayHaveMissedRace_ = false;
};

} // namespace warpdesk::emulator

#include "core/emulator/checks/unit_conflicts.h"

#include "core/emulator/checks/conflicts.h"
#include "core/emulator/operations/wide_loops.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

WD_WIDE_LOOPS bool areAllAlike(const Mark* marks, std::size_t count) {
    Mark deviation = 0;
    for (std::size_t index = 0; index < count; ++index)
        deviation |= marks[index] ^ marks[0];
    return deviation == 0;
}

} // namespace

UnitConflictSearch::UnitConflictSearch(Warp& warp, const UnitAccess& access, const Ordering& ordering,
                                       const EventLog& events, Mark own)
    : warp_(warp), access_(access), ordering_(ordering), events_(events), own_(own), floor_(events.floor()),
      kind_{access.kind == UnitAccess::Kind::Reduce ? AccessKind::AtomicInDevice : AccessKind::Plain,
            access.kind != UnitAccess::Kind::Read},
      rivalRows_(rivalRowsOf(kind_)) {}

void UnitConflictSearch::visit(ShadowPage& page, std::size_t offset, const ByteRun& run) {
    if (const std::size_t bounds = offset | run.bytes; bounds % wordBytes != 0)
        page.fitCellsTo(bounds % 2 == 0 ? 2 : 1);
    const int shift = page.cellShift();
    const std::size_t first = offset >> shift;
    const std::size_t end = (offset + run.bytes) >> shift;
    forEachLane(page.madeRows() & rivalRows_, [&](int row) {
        const Mark* const marks = page.findRow(row);
        const std::size_t last = areAllAlike(marks + first, end - first) ? first + 1 : end;
        for (std::size_t cell = first; cell < last; ++cell) {
            const Mark earlier = marks[cell];
            if (earlier < floor_ || earlier == own_ ||
                std::exchange(judged_[(earlier + (earlier >> 6)) % judged_.size()], earlier) == earlier)
                continue;
            mayHaveMissedRace_ |= row % ShadowPage::placesPerKind == ShadowPage::placesPerKind - 1 &&
                                  !ordering_.precedesPlainly(events_.momentOf(earlier), warp_.threadOf(access_.lane));
            judge(earlier, AccessKind::at(row / ShadowPage::placesPerKind), run.at + ((cell - first) << shift));
        }
    });
    if (kind_.writes)
        page.disperseCrowds();
    if (access_.kind != UnitAccess::Kind::Write)
        return addMark(page, first, end);
    const int ownRow = kind_.index() * ShadowPage::placesPerKind;
    forEachLane(page.madeRows() & ~laneBit(ownRow),
                [&](int row) { std::fill(page.findRow(row) + first, page.findRow(row) + end, 0); });
    std::fill(page.row(ownRow) + first, page.row(ownRow) + end, own_);
}

void UnitConflictSearch::addMark(ShadowPage& page, std::size_t first, std::size_t end) {
    const int firstRow = kind_.index() * ShadowPage::placesPerKind;
    for (std::size_t cell = first; cell < end;) {
        // The cells whose places hold the same as this one's, as far as those were looked at.
        std::size_t alike = end;
        int place = 0;
        for (;; ++place) {
            const Mark* const marks = page.row(firstRow + place);
            alike = std::find_if(marks + cell, marks + alike, [&](Mark mark) { return mark != marks[cell]; }) - marks;
            if (place == ShadowPage::placesPerKind - 1 || isSuperseded(marks[cell], place))
                break;
        }
        std::fill(page.row(firstRow + place) + cell, page.row(firstRow + place) + alike, own_);
        cell = alike;
    }
}

/// Whether all that follows this access follows that one too.
bool UnitConflictSearch::isSuperseded(Mark earlier, int place) {
    auto& [last, verdict] = lastInPlace_[place];
    if (earlier < floor_)
        return true;
    if (std::exchange(last, earlier) != earlier) {
        const Moment moment = events_.momentOf(earlier);
        const Moment own = events_.momentOf(own_);
        const int together = access_.unit == Unit::Warpgroup ? warpsPerGroup * warpLanes : 1;
        verdict = (moment.block == own.block && moment.thread / together == own.thread / together) ||
                  orderOf(earlier) == Ordering::Order::Certain;
    }
    return verdict;
}

Ordering::Order UnitConflictSearch::orderOf(Mark earlier) const {
    Moment moment = events_.momentOf(earlier);
    // The tensor cores, and a warp's stores to tensor memory, keep the order in which they got their work.
    if (const Unit unit = access_.unit;
        unit == Ordering::unitOf(moment.block) && (unit == Unit::TensorCore || unit == Unit::TensorStore)) {
        if (ordering_.orderOf(moment, warp_.threadOf(access_.lane)) == Ordering::Order::Certain)
            return Ordering::Order::Certain;
        moment.block = Ordering::issuerOf(moment.block);
    }
    Ordering::Order order = Ordering::Order::Certain;
    for (int warp = 0; warp < (access_.isOfWarpgroup ? warpsPerGroup : 1); ++warp)
        order = std::min(order, ordering_.orderOf(moment, warp_.threadOf(access_.lane) + (warp * warpLanes)));
    return order;
}

/// For a write that is in the past.
bool UnitConflictSearch::lacksProxyFence(Mark earlier) const {
    const AccessEvent& event = events_.eventOf(earlier);
    if (!access_.proxy || Ordering::unitOf(event.block) != Unit::Thread)
        return false;
    // NVIDIA's own pipelines put no fence after `cp.async`, which like `mbarrier.init` stores no value.
    const Instruction& store = warp_.program().code[event.instruction];
    if (access_.proxy != Proxy::TensorMap && store.values.empty())
        return false;
    for (int warp = 0; warp < (access_.isOfWarpgroup ? warpsPerGroup : 1); ++warp)
        if (!ordering_.isFenced(*access_.proxy, events_.momentOf(earlier),
                                warp_.threadOf(access_.lane) + (warp * warpLanes)))
            return true;
    return false;
}

void UnitConflictSearch::judge(Mark earlier, AccessKind other, quint64 at) {
    const AccessEvent& event = events_.eventOf(earlier);
    if (std::ranges::count(racingInstructions_, event.instruction) > 0 ||
        (kind_.strength != AccessKind::Plain && other.strength != AccessKind::Plain))
        return;
    const Ordering::Order order = orderOf(earlier);
    const bool isRace = order != Ordering::Order::Certain;
    if (isRace)
        racingInstructions_.push_back(event.instruction);
    else if (other.writes && !hasReportedFence_ && lacksProxyFence(earlier))
        hasReportedFence_ = true;
    else
        return;
    const Problem problem = order == Ordering::Order::None            ? Problem::Race
                            : isRace                                  ? Problem::FormalRace
                            : access_.kind == UnitAccess::Kind::Write ? Problem::MissingFenceBetweenWrites
                                                                      : Problem::MissingFence;
    const Fault fault = !isRace         ? Fault::MissingFence
                        : !other.writes ? Fault::WriteAfterRead
                        : kind_.writes  ? Fault::WriteAfterWrite
                                        : Fault::ReadAfterWrite;
    // One fence serves all the writes before it.
    const int otherLine = warp_.program().code[event.instruction].line;
    Finding* finding = warp_.block().report({problem, warp_.instruction().line, isRace ? otherLine : 0}, fault,
                                            warp_.threadOf(access_.lane));
    if (!finding)
        return;
    finding->otherPtxLine = otherLine;
    describeOtherAccess(*finding, warp_, events_, earlier);
    finding->unit = access_.unit;
    finding->isWrite = kind_.writes;
    finding->numbers = {access_.proxy == Proxy::TensorMap ? 1 : 0};
    finding->gap = order == Ordering::Order::InPractice       ? gapInPractice(warp_.program())
                   : !isInCluster(warp_, finding->otherBlock) ? Finding::Gap::Blocks
                   : finding->otherUnit != Unit::Thread       ? Finding::Gap::Completion
                   : finding->otherBlock != finding->block    ? Finding::Gap::Cluster
                                                              : Finding::Gap::Barrier;
    finding->memory = access_.isGlobal ? placeOf(warp_, Space::Global, at, 0) : placeInCluster(warp_, at, 0);
}

} // namespace warpdesk::emulator

#include "core/emulator/checks/races.h"

#include "core/emulator/checks/unit_conflicts.h"
#include "core/emulator/machine/cluster.h"

// The race checker's part for the units beside the threads.
namespace warpdesk::emulator {
namespace {

/// Calls `visit(page, offset, part)` for each part of a run that lies on one page. Pages count from `origin`.
template <typename Visit>
void forEachPart(ByteRun run, quint64 origin, const Visit& visit) {
    while (run.bytes > 0) {
        const std::size_t offset = (run.at - origin) % ShadowPage::bytes;
        const auto bytes = static_cast<quint32>(std::min<std::size_t>(run.bytes, ShadowPage::bytes - offset));
        visit((run.at - origin) / ShadowPage::bytes, offset, ByteRun{run.at, bytes});
        run = {run.at + bytes, run.bytes - bytes};
    }
}

} // namespace

void RaceChecker::onUnitAccess(Warp& warp, const UnitAccess& access) {
    const AccessEvent event = eventOf(warp, access.unit, access.barrier);
    if (access.runs.empty())
        return;
    if (access.isGlobal)
        return checkGlobal(warp, access, event);
    if (access.unit != Unit::Thread)
        shared_->lifetime.noteUse(warp, access.lane, {event, static_cast<quint32>(access.runs.front().at)}, ordering_);
    const Mark own = shared_->markOf(event) + access.lane;
    UnitConflictSearch search(warp, access, ordering_, shared_->events(), own);
    for (const ByteRun& run : access.runs)
        forEachPart(run, 0, [&](std::size_t, std::size_t offset, const ByteRun& part) {
            search.visit(shared_->pageAt(part.at), offset, part);
        });
    if (search.mayHaveMissedRace())
        global_.noteLimit(CheckLimit::ManyReaders);
}

void RaceChecker::checkGlobal(Warp& warp, const UnitAccess& access, const AccessEvent& event) {
    const bool writes = access.kind != UnitAccess::Kind::Read;
    GlobalHistory::Area& area = areaAt(access.runs.front().at);
    if (!area.marksReads && GlobalHistory::noteUse(area, writes))
        giveUpAttempt(GlobalHistory::Setback::UnmarkedReads);
    if (!area.marksReads && !writes)
        return;
    const Mark first = globalEvents_.markOf(event);
    UnitConflictSearch search(warp, access, ordering_, global_.events(), first + access.lane);
    for (const ByteRun& run : access.runs) {
        forEachPart(run, area.region->base, [&](std::size_t index, std::size_t offset, const ByteRun& part) {
            GlobalHistory::Page* const page = global_.pageOf(area, index);
            if (page == nullptr || first == 0)
                return global_.noteLimit(CheckLimit::GlobalHistory);
            const std::scoped_lock lock(*page);
            const std::size_t heldBefore = page->shadow.heldBytes();
            if (writes)
                global_.keepOriginal(area, index, *page);
            search.visit(page->shadow, offset, part);
            if (page->shadow.heldBytes() != heldBefore)
                global_.noteHeldBytes(page->shadow.heldBytes() - heldBefore);
        });
    }
    if (search.hasFoundRace())
        giveUpAttempt(GlobalHistory::Setback::Race);
    if (search.mayHaveMissedRace())
        global_.noteLimit(CheckLimit::ManyReaders);
}

/// Each thread has its own groups of copies. A warp has those of its warpgroup's products, so its wait is for all four.
void RaceChecker::orderWork(const Synchronization& event) {
    using enum Synchronization::Kind;
    const auto apply = [&](int owner, LaneMask own) {
        if (event.kind == GroupCommitted)
            ordering_.commitGroup(event.unit, owner);
        else if (event.kind == GroupsAwaited)
            ordering_.awaitGroups(event.unit, owner, event.barrier, event.warp, own);
        else if (event.kind == WorkAwaited)
            ordering_.awaitWork(ordering_.agentOf(event.unit), event.warp, own);
        else
            ordering_.addToGroup(event.unit, {&owner, 1}, {&event.warp, 1}, own);
    };
    if (event.unit == Unit::Warpgroup && event.kind == WorkIssued) {
        const std::array group{event.warp, event.warp + 1, event.warp + 2, event.warp + 3};
        ordering_.addToGroup(event.unit, group, group, event.lanes);
    } else if (event.unit >= Unit::Warpgroup) {
        apply(event.warp, event.lanes);
    } else if (event.unit != Unit::SmallCopy || hasUnseenCopies_) {
        forEachLane(event.lanes, [&](int lane) { apply((event.warp * warpLanes) + lane, laneBit(lane)); });
    }
}

} // namespace warpdesk::emulator

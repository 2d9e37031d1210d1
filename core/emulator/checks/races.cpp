#include "core/emulator/checks/races.h"

#include "core/emulator/checks/conflicts.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/operations/wide_loops.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr std::size_t mostDeferredReads = 1 << 13;
constexpr std::size_t mostFlags = 1 << 20;
constexpr std::size_t pageBytes = ShadowPage::bytes;

AccessKind kindOfAccess(const Access& access, const MemoryOrder& order, Space space) {
    const bool isNarrow = space == Space::Global && order.scope == MemoryOrder::Scope::Block;
    return {order.strength == MemoryOrder::Strength::Plain      ? AccessKind::Plain
            : order.strength == MemoryOrder::Strength::Volatile ? AccessKind::Volatile
            : isNarrow                                          ? AccessKind::AtomicInBlock
                                                                : AccessKind::AtomicInDevice,
            access.writes() && access.kind != Access::Kind::MbarrierUse};
}

/// Whether all 32 lanes take one element after another, within one page.
WD_WIDE_LOOPS bool isRunOnPage(const Access& access, Space space, std::size_t offsetInPage) {
    quint64 deviation = 0;
    for (quint64 lane = 0; lane < warpLanes; ++lane)
        deviation |= access.addresses[lane] ^ (access.addresses[0] + (lane * access.bytes));
    return deviation == 0 && access.in(space) == allLanes &&
           offsetInPage + (std::size_t{warpLanes} * access.bytes) <= pageBytes;
}

bool isCrowded(const ShadowPage& page, std::size_t offset, int bytes, AccessKind kind) {
    const quint32 words = (1U << ((bytes + 3) / 4)) - 1;
    return page.hasCrowdOf(kind) && (page.crowdedWordsFrom(offset) & words) == words;
}

} // namespace

RaceChecker::RaceChecker(Block& block, std::shared_ptr<SharedHistory> shared, GlobalHistory& global)
    : block_(block), program_(block.grid().program()), shared_(std::move(shared)),
      ordering_(static_cast<int>(block.warps().size()), shared_->phases), global_(global),
      globalEvents_{global.events()} {}

void RaceChecker::onStart() {
    ordering_.start(block_.number());
    if (block_.rank() == 0)
        shared_->start();
    deferred_.clear();
    hasUnseenCopies_ = false;
    defersReads_ = barrierOrdersAll();
}

bool RaceChecker::barrierOrdersAll() const {
    return !hasUnseenCopies_ && !program_.hasTrueSharedAddresses && block_.cluster().size() == 1;
}

void RaceChecker::onFinish() {
    shared_->lifetime.checkExit(block_, ordering_);
}

void RaceChecker::startInterval() {
    shared_->forgetAccesses();
    deferred_.clear();
    defersReads_ = true;
}

void RaceChecker::defer(Warp& warp, const Access& access) {
    DeferredRead& read = deferred_.emplace_back(eventOf(warp, access), access.in(Space::Shared), access.bytes);
    const auto start = reinterpret_cast<quintptr>(block_.cluster().memory().data());
    for (int lane = 0; lane < warpLanes; ++lane)
        read.offsets[lane] = static_cast<quint32>(reinterpret_cast<quintptr>(access.host[lane]) - start);
}

void RaceChecker::markDeferredReads() {
    for (const DeferredRead& read : deferred_) {
        const MarkWriter marks = writerOf({}, Space::Shared, shared_->markOf(read.event), read.event.warp);
        forEachLane(read.lanes, [&](int lane) {
            ShadowPage& page = shared_->pageAt(read.offsets[lane]);
            page.fitCellsTo(read.bytes);
            const std::size_t offset = read.offsets[lane] % pageBytes;
            const std::size_t end = std::min(offset + read.bytes, pageBytes) >> page.cellShift();
            for (std::size_t cell = offset >> page.cellShift(); cell < end; ++cell)
                marks.add(page, cell, lane);
        });
    }
    deferred_.clear();
    defersReads_ = false;
}

MarkWriter RaceChecker::writerOf(AccessKind kind, Space space, Mark first, int warp) const {
    const EventLog& events = space == Space::Shared ? shared_->events() : global_.events();
    return {kind, space, ordering_, events, first, warp * warpLanes, program_.hasPartialSync};
}

void RaceChecker::onAccess(Warp& warp, const Access& access) {
    if (access.kind == Access::Kind::Print)
        return;
    const Instruction& instruction = warp.instruction();
    const bool isFlag = program_.releases && instruction.order.strength != MemoryOrder::Strength::Plain &&
                        access.kind != Access::Kind::MbarrierUse;
    if (instruction.observes)
        block_.noteFlagRead();
    if (block_.cluster().size() > 1)
        noteRemoteUses(warp, access);
    // The access itself comes before what it acquires, and before what it releases.
    if (access.in(Space::Shared) != 0)
        checkShared(warp, access, kindOfAccess(access, orderOf(instruction), Space::Shared));
    if (access.in(Space::Global) != 0)
        checkGlobal(warp, access, kindOfAccess(access, orderOf(instruction), Space::Global));
    if (program_.hasFlags && instruction.role >= Instruction::Role::Atomic)
        forEachLane(access.lanes, [&](int lane) {
            ordering_.noteAtomic(wordOf(access, lane), warp.threadOf(lane), instruction.observes);
        });
    if (isFlag)
        passOnThroughFlags(warp, access);
}

MemoryOrder RaceChecker::orderOf(const Instruction& instruction) const {
    MemoryOrder order = instruction.order;
    if (order.scope == MemoryOrder::Scope::Cluster && block_.cluster().size() == 1)
        order.scope = MemoryOrder::Scope::Block;
    return order;
}

AccessEvent RaceChecker::eventOf(Warp& warp, Unit unit, quint32 barrier) {
    return {unit == Unit::Thread ? block_.number() : ordering_.agentOf(unit, barrier), ordering_.now(), warp.index(),
            warp.instructionNumber(), warp.strand().kernelPosition()};
}

AccessEvent RaceChecker::eventOf(Warp& warp, const Access& access) {
    return eventOf(warp, access.kind == Access::Kind::CopyEndUnseen ? Unit::SmallCopy : Unit::Thread);
}

void RaceChecker::noteRemoteUses(Warp& warp, const Access& access) {
    Cluster& cluster = block_.cluster();
    forEachLane(access.in(Space::Shared), [&](int lane) {
        if (const quint32 offset = cluster.offsetOf(access.host[lane]); &cluster.ownerOf(offset) != &block_)
            shared_->lifetime.noteUse(
                warp, lane, {eventOf(warp, access), offset, access.kind == Access::Kind::MbarrierUse}, ordering_);
    });
}

void RaceChecker::checkShared(Warp& warp, const Access& access, AccessKind kind) {
    if (defersReads_ && !kind.writes && kind.strength == AccessKind::Plain && deferred_.size() < mostDeferredReads)
        return defer(warp, access);
    markDeferredReads();
    hasUnseenCopies_ |= access.kind == Access::Kind::CopyEndUnseen;
    const std::byte* const memory = block_.cluster().memory().data();
    const auto offsetOf = [&](int lane) { return static_cast<std::size_t>(access.host[lane] - memory); };
    LaneMask lanes = lanesToCheck(access, Space::Shared, program_);
    if (!kind.writes)
        forEachLane(lanes, [&](int lane) {
            if (isCrowded(shared_->pageAt(offsetOf(lane)), offsetOf(lane) % pageBytes, access.bytes, kind))
                lanes &= ~laneBit(lane);
        });
    if (lanes == 0)
        return;
    const Mark first = shared_->markOf(eventOf(warp, access));
    ConflictSearch search(warp, access, writerOf(kind, Space::Shared, first, warp.index()));
    if (lanes == allLanes && isRunOnPage(access, Space::Shared, offsetOf(0) % pageBytes) &&
        search.visitRun(shared_->pageAt(offsetOf(0)), offsetOf(0) % pageBytes))
        return;
    forEachLane(lanes, [&](int lane) {
        ShadowPage& page = shared_->pageAt(offsetOf(lane));
        if (access.bytes < 4)
            page.fitCellsTo(access.bytes);
        search.visit(page, offsetOf(lane) % pageBytes, lane);
    });
    if (search.mayHaveMissedRace())
        global_.noteLimit(CheckLimit::ManyReaders);
}

GlobalHistory::Area& RaceChecker::areaAt(quint64 address) {
    for (GlobalHistory::Area* area : recentAreas_)
        if (area != nullptr && address - area->region->base < area->region->bytes)
            return *area;
    return *(recentAreas_[areasMissed_++ % recentAreas_.size()] = &global_.areaAt(address));
}

LaneMask RaceChecker::lanesLeftUnmarked(GlobalHistory::Area& area, const Access& access, bool writes) {
    if (area.marksReads)
        return 0;
    if (GlobalHistory::noteUse(area, writes))
        giveUpAttempt(GlobalHistory::Setback::UnmarkedReads);
    return writes ? 0 : lanesWithin(access, *area.region);
}

void RaceChecker::checkGlobal(Warp& warp, const Access& access, AccessKind kind) {
    const LaneMask global = access.in(Space::Global);
    if ((global & ~lanesLeftUnmarked(areaAt(access.addresses[firstLane(global)]), access, kind.writes)) == 0)
        return;
    std::optional<ConflictSearch> search;
    // Each pass takes the lanes that share a page with the first one left.
    for (LaneMask left = lanesToCheck(access, Space::Global, program_); left != 0;) {
        GlobalHistory::Area& area = areaAt(access.addresses[firstLane(left)]);
        if (const LaneMask unmarked = lanesLeftUnmarked(area, access, kind.writes); unmarked != 0) {
            left &= ~unmarked;
            continue;
        }
        const std::size_t index = (access.addresses[firstLane(left)] - area.region->base) / pageBytes;
        const quint64 start = area.region->base + (index * pageBytes);
        const quint64 size = std::min<quint64>(pageBytes, area.region->base + area.region->bytes - start);
        GlobalHistory::Page* const page = global_.pageOf(area, index);
        LaneMask lanes = 0;
        for (; left != 0 && access.addresses[firstLane(left)] - start < size; left &= left - 1)
            if (!page || !isCrowded(page->shadow, access.addresses[firstLane(left)] - start, access.bytes, kind))
                lanes |= laneBit(firstLane(left));
        if (lanes == 0)
            continue;
        const Mark first = globalEvents_.markOf(eventOf(warp, access));
        if (page == nullptr || first == 0) {
            global_.noteLimit(CheckLimit::GlobalHistory);
            continue;
        }
        if (!search)
            search.emplace(warp, access, writerOf(kind, Space::Global, first, warp.index()));
        const std::scoped_lock lock(*page);
        const std::size_t heldBefore = page->shadow.heldBytes();
        if (kind.writes)
            global_.keepOriginal(area, index, *page);
        page->shadow.fitCellsTo(access.bytes);
        if (lanes != allLanes || !isRunOnPage(access, Space::Global, access.addresses[0] - start) ||
            !search->visitRun(page->shadow, access.addresses[0] - start))
            forEachLane(lanes, [&](int lane) { search->visit(page->shadow, access.addresses[lane] - start, lane); });
        if (page->shadow.heldBytes() != heldBefore)
            global_.noteHeldBytes(page->shadow.heldBytes() - heldBefore);
    }
    if (search && search->hasFoundRace())
        giveUpAttempt(GlobalHistory::Setback::Race);
    if (search && search->mayHaveMissedRace())
        global_.noteLimit(CheckLimit::ManyReaders);
}

void RaceChecker::giveUpAttempt(GlobalHistory::Setback setback) {
    // Past the limit, not all that was overwritten is kept.
    if (!global_.isAttempt() || global_.limits().contains(CheckLimit::GlobalHistory))
        return;
    global_.giveUpAttempt(setback);
    block_.grid().halt();
}

void RaceChecker::passOnThroughFlags(Warp& warp, const Access& access) {
    const bool writes = access.writes();
    const Instruction& instruction = warp.instruction();
    const MemoryOrder order = orderOf(instruction);
    const LaneMask global = program_.dependsOnTiming ? access.in(Space::Global) : 0;
    forEachLane(access.in(Space::Shared) | global, [&](int lane) {
        const int thread = warp.threadOf(lane);
        auto& flags = hasLane(global, lane) ? global_.flags() : shared_->flags;
        const quint64 word = wordOf(access, lane);
        auto flag = flags.find(word);
        if (flag != flags.end() && instruction.observes)
            ordering_.observe(flag->second, thread, order);
        if (flag == flags.end() && writes && ordering_.hasNews(thread, order)) {
            // Past the limit, all further words share one flag, which can only add order.
            flag = flags.try_emplace(flags.size() < mostFlags ? word : 0).first;
        }
        if (flag != flags.end() && writes)
            ordering_.publish(flag->second, thread, order,
                              access.kind != Access::Kind::Store || access.bytes < 4 || flag->first == 0);
        if (const auto rest = flags.size() > mostFlags ? flags.find(0) : flags.end();
            rest != flags.end() && instruction.observes)
            ordering_.observe(rest->second, thread, order);
    });
}

void RaceChecker::onHeapAllocation(quint64 address, quint64 bytes) {
    GlobalHistory::Area& area = areaAt(address);
    const std::size_t begin = address - area.region->base;
    for (std::size_t at = begin; at < begin + bytes; at = alignedUp(at + 1, pageBytes))
        if (GlobalHistory::Page* page = area.pages[at / pageBytes])
            page->shadow.forget(at % pageBytes,
                                std::min<std::size_t>(begin + bytes - at, pageBytes - (at % pageBytes)));
}

void RaceChecker::onSynchronization(const Synchronization& event) {
    using Kind = Synchronization::Kind;
    using Channel = Ordering::Channel;
    const auto [kind, barrier, warp, lanes, unit] = event;
    if (kind != Kind::Block)
        markDeferredReads();
    switch (kind) {
    case Kind::Block:
        barrierOrdersAll() ? startInterval() : shared_->disperseCrowds();
        return ordering_.synchronizeBlock();
    case Kind::Lanes: return ordering_.synchronizeLanes(warp, lanes, lanes == block_.warps()[warp].liveLanes());
    case Kind::BarrierArrival: return ordering_.arrive({Channel::Barrier, barrier}, warp, lanes);
    case Kind::BarrierDeparture: return ordering_.depart({Channel::Barrier, barrier}, warp, lanes);
    case Kind::BarrierReset: return ordering_.clear({Channel::Barrier, barrier});
    case Kind::PhaseArrival:
        if (unit != Unit::Thread)
            ordering_.arriveWithWork({Channel::OpenPhase, barrier}, ordering_.agentOf(unit, barrier), warp, lanes);
        return ordering_.arrive({Channel::OpenPhase, barrier}, warp, lanes);
    case Kind::RelaxedArrival: return ordering_.arriveRelaxed({Channel::OpenPhase, barrier}, warp, lanes);
    case Kind::PhaseEnd: return ordering_.transfer({Channel::OpenPhase, barrier}, {Channel::CompletedPhase, barrier});
    case Kind::PhaseSeen: return ordering_.depart({Channel::CompletedPhase, barrier}, warp, lanes);
    case Kind::Fence: return ordering_.fence(warp, lanes, orderOf(block_.warps()[warp].instruction()));
    case Kind::ProxyFence: return ordering_.fenceProxies(warp, lanes, barrier);
    default: return orderWork(event);
    }
}

} // namespace warpdesk::emulator

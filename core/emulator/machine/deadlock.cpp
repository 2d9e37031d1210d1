#include "core/emulator/machine/deadlock.h"

#include "core/emulator/machine/cluster.h"
#include "core/emulator/program/paths.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

using WaitKind = ThreadWait::Kind;

constexpr qsizetype mostWaits = 32;

int roleOfUnit(Unit unit) {
    switch (unit) {
    case Unit::SmallCopy:
    case Unit::BarrierCopy: return ThreadWait::Loads;
    case Unit::Warpgroup:
    case Unit::TensorCore: return ThreadWait::Multiplies;
    case Unit::StoreSource:
    case Unit::StoreTarget:
    case Unit::TensorLoad: return ThreadWait::Stores;
    default: return 0;
    }
}

/// By what the warp has done, or else by the first thing that it would.
int rolesOf(const Warp& warp, int instruction) {
    int roles = 0;
    forEachLane(warp.usedUnits(), [&](int unit) { roles |= roleOfUnit(static_cast<Unit>(unit)); });
    const std::vector<Instruction>& code = warp.program().code;
    const auto next = firstReached(code, instruction, [&](int at) { return roleOfUnit(code[at].unit) != 0; });
    return roles == 0 && next ? roleOfUnit(code[*next].unit) : roles;
}

ThreadWait heldWaitOf(Warp& warp) {
    Block& block = warp.block();
    if (!warp.heldFor())
        return block.barriers().waitOf(warp.index());
    ThreadWait wait{.kind = warp.heldFor()->kind, .needed = warp.heldFor()->needed};
    switch (wait.kind) {
    case WaitKind::Cluster: return block.cluster().barrier().progress();
    case WaitKind::Warpgroup: wait.present = block.warpgroups().presentWith(warp); break;
    case WaitKind::Registers: wait.present = block.warpgroups().freeRegisters(); break;
    default: wait.present = block.tensorMemory().freeColumns();
    }
    return wait;
}

ThreadWait waitOfStrand(Warp& warp, const Strand& strand) {
    const std::vector<Instruction>& code = warp.program().code;
    const int instruction = strand.frame.next - (strand.state >= Strand::State::Meeting ? 1 : 0);
    ThreadWait wait = strand.state == Strand::State::AtBarrier ? heldWaitOf(warp)
                      : strand.state == Strand::State::Meeting
                          ? ThreadWait{WaitKind::Lanes}
                          : warp.block().cluster().mbarriers().waitOf(warp).value_or(ThreadWait());
    if (wait.kind != WaitKind::Phase)
        wait.waiter = {code[instruction].line, strand.callers.empty() ? 0 : code[strand.kernelPosition()].line,
                       warp.threadOf(firstLane(strand.lanes)), warp.block().number()};
    wait.roles = rolesOf(warp, instruction);
    return wait;
}

bool continues(const ThreadWait& earlier, const ThreadWait& wait) {
    const auto keyOf = [](const ThreadWait& one) {
        return std::tuple(one.kind, one.waiter.ptxLine, one.waiter.callPtxLine, one.waiter.block, one.barrier,
                          one.progress.place.address, one.parity);
    };
    return keyOf(earlier) == keyOf(wait) &&
           (earlier.waiter.thread / warpLanes) + earlier.warps == wait.waiter.thread / warpLanes;
}

/// The lowest is the likeliest cause. Those who wait for something that has not begun are mostly its victims.
int innocenceOf(const ThreadWait& wait) {
    const PhaseProgress& progress = wait.progress;
    switch (wait.kind) {
    case WaitKind::Registers:
    case WaitKind::TensorMemory: return 0;
    case WaitKind::Loop: return 2;
    case WaitKind::Phase: break;
    case WaitKind::Warpgroup: return 7;
    case WaitKind::Lanes: return 8;
    case WaitKind::Barrier: return 9;
    case WaitKind::Cluster: return 10;
    }
    return progress.missingArrivals == 0                                                                            ? 1
           : wait.hasMissedPhase()                                                                                  ? 3
           : progress.missingArrivals < progress.expectedArrivals || progress.landedBytes != progress.expectedBytes ? 4
           : (wait.roles & ThreadWait::Loads) != 0                                                                  ? 5
                                                                                                                    : 6;
}

} // namespace

bool isEveryoneWaiting(Cluster& cluster) {
    for (Block& block : cluster.blocks())
        for (Warp& warp : block.warps())
            for (const Strand& strand : warp.strands().all())
                if (strand.lanes != 0 && waitOfStrand(warp, strand).kind == WaitKind::Loop)
                    return false;
    return true;
}

void reportDeadlock(Cluster& cluster) {
    QList<ThreadWait> waits;
    for (Block& block : cluster.blocks()) {
        for (Warp& warp : block.warps()) {
            for (const Strand& strand : warp.strands().all()) {
                if (strand.lanes == 0)
                    continue;
                const ThreadWait wait = waitOfStrand(warp, strand);
                const auto earlier = std::ranges::find_if(waits, [&](const auto& one) { return continues(one, wait); });
                if (earlier == waits.end()) {
                    waits.append(wait);
                    continue;
                }
                earlier->roles |= wait.roles;
                ++earlier->warps;
            }
        }
    }
    cluster.grid().halt();
    std::ranges::stable_sort(waits, {}, innocenceOf);
    const Deed first = waits.first().waiter;
    const auto other =
        std::ranges::find_if(waits, [&](const auto& one) { return one.waiter.ptxLine != first.ptxLine; });
    Block& block = *std::ranges::find(cluster.blocks(), first.block, &Block::number);
    Finding* finding =
        block.report({Problem::Deadlock, first.ptxLine, other == waits.end() ? 0 : other->waiter.ptxLine},
                     Fault::Deadlock, first.thread);
    if (!finding)
        return;
    if (other != waits.end()) {
        finding->otherThread = other->waiter.thread;
        finding->otherBlock = other->waiter.block;
        finding->callPtxLines = {first.callPtxLine, other->waiter.callPtxLine};
        std::rotate(waits.begin() + 1, other, other + 1);
    }
    finding->waits = waits.mid(0, mostWaits);
}

} // namespace warpdesk::emulator

#include "core/emulator/machine/warpgroups.h"

#include "core/emulator/machine/block.h"

#include <algorithm>

namespace warpdesk::emulator {

void Warpgroups::reset() {
    if (const int registers = block_.grid().program().entryRegisters; registers > 0)
        shares_.assign(block_.warps().size(), {registers});
}

std::span<Warp> Warpgroups::groupOf(const Warp& warp) const {
    const std::span<Warp> rest = block_.warps().subspan(warp.index() - (warp.index() % warpsPerGroup));
    return rest.first(std::min<std::size_t>(rest.size(), warpsPerGroup));
}

std::span<Warp> Warpgroups::meet(Warp& warp) {
    const std::span<Warp> group = groupOf(warp);
    if (group.size() < warpsPerGroup) {
        warp.haltForMisuse(
            Problem::Divergence, 0,
            fill("executes this in a warpgroup of %1, and it needs 4", counted(std::ssize(group), "warp")),
            "Let warps 0 to 3 execute it, or 4 to 7, and so on.");
        return {};
    }
    if (presentWith(warp) < warpsPerGroup - 1) {
        warp.hold({.kind = ThreadWait::Kind::Warpgroup, .needed = warpsPerGroup});
        return {};
    }
    for (Warp& other : group)
        if (other.release(ThreadWait::Kind::Warpgroup))
            other.select(*std::ranges::find(other.strands().all(), allLanes, &Strand::lanes));
    return group;
}

int Warpgroups::presentWith(const Warp& warp) const {
    return static_cast<int>(std::ranges::count_if(groupOf(warp), [](const Warp& one) {
        return one.heldFor() && one.heldFor()->kind == ThreadWait::Kind::Warpgroup;
    }));
}

void Warpgroups::setRegisters(Warp& warp, int count, bool increases) {
    if (shares_.empty())
        return;
    Share& share = shares_[warp.index()];
    if (increases ? count < share.registers : count > share.registers)
        return warp.haltForMisuse(
            Problem::Registers, 0,
            fill("%1 its registers to %2, but it has %3", increases ? "raises" : "lowers", count, share.registers),
            fill("Use setmaxnreg.%1. By the kernel's launch bounds, each thread starts with %2.",
                 increases ? "dec" : "inc", warp.program().entryRegisters));
    if (count - share.registers > freeRegisters())
        return warp.holdToRetry({.kind = ThreadWait::Kind::Registers, .needed = count - share.registers});
    share = {count, warp.instructionNumber()};
    if (!increases)
        retryRequests();
}

int Warpgroups::freeRegisters() const {
    int free = 0;
    for (const Warp& warp : block_.warps())
        free += warp.program().entryRegisters - (warp.liveLanes() != 0 ? shares_[warp.index()].registers : 0);
    return free;
}

void Warpgroups::retryRequests() {
    for (Warp& warp : block_.warps())
        warp.release(ThreadWait::Kind::Registers);
}

void Warpgroups::noteWarpExit() {
    if (shares_.empty())
        return;
    retryRequests();
    if (block_.isFinished())
        checkGroupsAgree();
}

void Warpgroups::checkGroupsAgree() {
    for (const Warp& warp : block_.warps()) {
        const Share& own = shares_[warp.index()];
        for (const Warp& other : own.instruction < 0 ? std::span<Warp>() : groupOf(warp)) {
            if (shares_[other.index()].registers == own.registers)
                continue;
            if (Finding* finding = block_.report({Problem::Registers, warp.program().code[own.instruction].line},
                                                 Fault::Misuse, warp.threadOf(0))) {
                finding->message = fill("sets its registers to %1, but warp %2 of its warpgroup keeps %3",
                                        own.registers, other.index(), shares_[other.index()].registers);
                finding->hint = "All four warps of a warpgroup must execute the same setmaxnreg.";
            }
            return;
        }
    }
}

} // namespace warpdesk::emulator

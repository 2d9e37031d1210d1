#include "core/emulator/checks/shared_lifetime.h"

#include "core/emulator/machine/access.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {

void SharedLifetime::noteUse(Warp& warp, int lane, const Use& use, const Ordering& ordering) {
    Block& owner = warp.block().cluster().ownerOf(use.offset);
    const int thread = warp.threadOf(lane);
    if (owner.isFinished())
        return reportExit(owner, thread, use);
    lastUses_[{owner.rank(), use.event.block, thread, use.isSignal}] = use;
    if (&owner == &warp.block() || ordering.orderOf({owner.number()}, thread) != Ordering::Order::None)
        return;
    if (Finding* finding = warp.report(Problem::EarlyExit, Fault::BlockNotStarted, lane)) {
        finding->memory = placeInCluster(warp, use.offset, 0);
        finding->otherBlock = owner.number();
    }
}

void SharedLifetime::checkExit(Block& block, const Ordering& ordering) {
    for (const auto& [key, use] : lastUses_)
        if (const auto [rank, agent, thread, isSignal] = key;
            rank == block.rank() && !ordering.isKnownToAny({agent, thread, use.event.time}))
            reportExit(block, thread, use);
}

void SharedLifetime::reportExit(Block& owner, int thread, const Use& use) {
    const std::vector<Instruction>& code = owner.grid().program().code;
    const Unit unit = Ordering::unitOf(use.event.block);
    Block& user = *std::ranges::find(owner.cluster().blocks(), Ordering::issuerOf(use.event.block), &Block::number);
    Finding* finding = user.report({unit == Unit::StoreSource || use.isSignal ? Problem::LooseExit : Problem::EarlyExit,
                                    code[use.event.instruction].line},
                                   Fault::ExitWhileInUse, thread);
    if (!finding)
        return;
    finding->unit = unit;
    finding->otherBlock = owner.number();
    finding->memory = placeInCluster(user.warps().front(), use.offset, 0);
    if (use.event.kernelInstruction != use.event.instruction)
        finding->otherPtxLine = code[use.event.kernelInstruction].line;
}

} // namespace warpdesk::emulator

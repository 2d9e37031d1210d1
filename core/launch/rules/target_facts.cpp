#include "core/launch/rules/target_facts.h"

#include "core/arch/hardware_limits.h"
#include "core/arch/occupancy.h"

namespace warpdesk {

KernelFacts factsOnTarget(KernelFacts facts, Architecture target, const std::optional<Resources>& resources) {
    facts.hasClusters &= target.number >= 90;
    if (target.number < 30)
        facts.maxGrid.x = facts.maxGrid.y;
    if (target.number < 20) {
        facts.deviceMaxThreads = facts.kernelMaxThreads = facts.maxBlock.x = facts.maxBlock.y = maxThreadsPerBlock / 2;
        facts.maxGrid.z = 1;
    }
    if (const auto most = limitsOf(target).sharedBytesPerBlock)
        facts.maxSharedBytes = std::min<qint64>(facts.maxSharedBytes, *most);
    if (!resources)
        return facts;
    facts.registers = resources->registers;
    facts.staticSharedBytes = resources->sharedBytes;
    const auto hasRoomFor = [&](int threads) {
        const auto occupancy = occupancyOf(target, {.threads = threads, .registers = facts.registers});
        return !occupancy || occupancy->blocksPerSm > 0;
    };
    while (facts.kernelMaxThreads > threadsPerWarp && !hasRoomFor(facts.kernelMaxThreads))
        facts.kernelMaxThreads -= threadsPerWarp;
    facts.preferredThreads = std::min(facts.preferredThreads, facts.kernelMaxThreads);
    return facts;
}

} // namespace warpdesk

#include "core/emulator/checks/checkers.h"

#include "core/emulator/checks/races.h"
#include "core/emulator/checks/registers_in_flight.h"
#include "core/emulator/checks/shared_alias.h"
#include "core/emulator/checks/unwritten.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {

void addCheckers(Cluster& cluster, Counts& counts, GlobalHistory& history) {
    if (cluster.grid().execution().checks != Checks::All)
        return;
    const Program& program = cluster.grid().program();
    const auto accesses = std::make_shared<SharedHistory>(cluster, history);
    const auto unwritten = std::make_shared<ShadowMemory>(cluster.memory().size());
    for (Block& block : cluster.blocks()) {
        Observers observers;
        observers.push_back(std::make_unique<Profiler>(counts));
        observers.push_back(std::make_unique<RaceChecker>(block, accesses, history));
        // After the race checker, which keeps what an attempt overwrites.
        observers.push_back(std::make_unique<UnwrittenChecker>(block, unwritten));
        if (program.dynamicSharedNames.size() > 1)
            observers.push_back(std::make_unique<SharedAliasChecker>(block));
        if (program.hasRegistersInFlight)
            observers.push_back(std::make_unique<RegistersInFlight>(block));
        block.setObservers(std::move(observers));
    }
}

} // namespace warpdesk::emulator

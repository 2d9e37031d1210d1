#pragma once

#include "core/emulator/checks/global_history.h"
#include "core/emulator/checks/profile.h"

namespace warpdesk::emulator {

/// Gives each block of a new cluster the observers that the launch's checks ask for.
void addCheckers(Cluster& cluster, Counts& counts, GlobalHistory& history);

} // namespace warpdesk::emulator

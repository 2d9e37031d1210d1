#pragma once

#include "core/emulator/machine/grid.h"
#include "core/emulator/machine/observer.h"

namespace warpdesk::emulator {

/// Runs blocks of the grid until none is left or the grid halts. It holds one cluster at a time, and more only when
/// all that are running wait for global memory to change, as they do at a barrier across the grid.
void runBlocks(Grid& grid, int thread, FindingLog& findings, const ObserverFactory& addObservers);

} // namespace warpdesk::emulator

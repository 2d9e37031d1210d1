#pragma once

#include "core/run/run_build.h"
#include "core/sweep/sweep.h"

namespace warpdesk {

/// Enters a build's verdict and figures. The occupancy is for the launch's block; without one, for the best block.
void takeBuild(Trial& trial, const DeviceBuild& built, const LaunchSpec& given);

/// For a trial whose build failed.
void leaveOutIfAsserted(Trial& trial, const Build& build);

/// Enters a run's verdict and time, and the occupancy of the block that it had.
void takeRun(Trial& trial, const Run& run, const LaunchSpec& launch);

/// The first error among them.
[[nodiscard]] Error firstError(ErrorKind kind, const Diagnostics& diagnostics);

} // namespace warpdesk

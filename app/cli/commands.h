#pragma once

#include "app/cli/machine.h"
#include "app/cli/outcome.h"

/// Each command fills the outcome. An Error is a failure that ended it early.
namespace warpdesk::cli {

[[nodiscard]] Result<> runCompile(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runTune(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runInspect(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runArchs(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runDevices(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runDoctor(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runCompat(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runOccupancy(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runDiff(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runCopyWorker(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runFetchToolkit(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runManual(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runSweep(const Arguments& arguments, Machine& machine, Outcome& outcome);
[[nodiscard]] Result<> runRun(const Arguments& arguments, Machine& machine, Outcome& outcome);

} // namespace warpdesk::cli

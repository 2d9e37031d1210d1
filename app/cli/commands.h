#pragma once

#include "app/cli/machine.h"
#include "app/cli/outcome.h"
#include "app/cli/subcommand.h"

/// Each is in a file of its own, with its arguments and its flags.
namespace warpdesk::cli {

[[nodiscard]] Subcommand compileCommand();
[[nodiscard]] Subcommand tuneCommand();
[[nodiscard]] Subcommand inspectCommand();
[[nodiscard]] Subcommand archsCommand();
[[nodiscard]] Subcommand devicesCommand();
[[nodiscard]] Subcommand doctorCommand();
[[nodiscard]] Subcommand compatCommand();
[[nodiscard]] Subcommand occupancyCommand();
[[nodiscard]] Subcommand diffCommand();
[[nodiscard]] Subcommand copyWorkerCommand();
[[nodiscard]] Subcommand fetchToolkitCommand();
[[nodiscard]] Subcommand manualCommand();
[[nodiscard]] Subcommand runCommand();
[[nodiscard]] Subcommand sweepCommand();
[[nodiscard]] Subcommand debugCommand();
[[nodiscard]] Subcommand execCommand();
[[nodiscard]] Subcommand captureCommand();

} // namespace warpdesk::cli

#pragma once

#include "app/cli/inputs.h"
#include "core/run/run.h"

/// What `run` and `sweep` have in common.
namespace warpdesk::cli {

struct LaunchArguments : FileArguments {
    RemoteArguments remotes;
    LaunchSpec launch;   ///< Without `kernel`.
    FlagUses launchUses; ///< Of the flags that write `launch`.
    std::optional<DeviceId> device;
    bool wantsAllDevices = false;

    /// A command's own flags, those that describe a launch, and those of every command that builds.
    [[nodiscard]] QList<FlagGroup> withLaunchFlags(const QList<Flag>& own);
};

/// The command's one file and its launch, with the flags over what a project says.
struct LaunchInput {
    Inputs inputs;
    LaunchSpec launch;
    SweepPlan storedSweep; ///< The project's, for that launch.

    [[nodiscard]] QStringList protectedPaths() const {
        return inputs.protectedPaths() + launch.expected.values() + QStringList{launch.capture};
    }
};

[[nodiscard]] Result<LaunchInput> loadLaunch(const LaunchArguments& arguments, Machine& machine, Outcome& outcome);

/// Reads the file.
[[nodiscard]] Result<RunRequest> runRequestOf(const LaunchInput& input, std::optional<DeviceId> device,
                                              Machine& machine);

} // namespace warpdesk::cli

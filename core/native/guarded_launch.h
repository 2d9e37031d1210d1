#pragma once

#include "core/launch/protocol/launch_call.h"
#include "core/native/device.h"

namespace warpdesk::native {

/// A kernel that is ready to be launched.
struct LoadedKernel {
    Device& device;
    DeviceModule& module;
    DeviceKernel& kernel;
    QStringList variables; ///< Those of the module that a timed launch watches for changes.
};

/// A launch that leaves nothing behind: it allocates and fills its buffers, runs, reads back those that changed, and
/// times the kernel. On an accelerator each buffer lies between guard zones. `inputs` has each argument's value, or
/// what its buffer holds at the start. What is in the report stays when this fails.
[[nodiscard]] Result<> launchGuarded(const LoadedKernel& loaded, const LaunchCall& call,
                                     const QList<QByteArray>& inputs, const ProgressObserver& onProgress,
                                     LaunchReport& report);

using LaunchBuffers = std::vector<std::unique_ptr<DeviceMemory>>;

/// Only the steps before the run. The kernel is then bound to these buffers.
[[nodiscard]] Result<LaunchBuffers> setUpLaunch(const LoadedKernel& loaded, const LaunchCall& call,
                                                const QList<QByteArray>& inputs);

} // namespace warpdesk::native

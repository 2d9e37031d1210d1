#pragma once

#include "core/compile/expected_kernels.h"
#include "core/compile/options.h"
#include "core/compile/staging.h"

namespace warpdesk {

/// A source with host code, as NVRTC can take it. It is found by spelling, so it is fit only for a preview.
struct DeviceCode {
    StagedSource source; ///< Host code, host headers and all that only they use are blanked out. No line moves.
    ToolFlags flags;     ///< With the stand-in for the host headers, and the instances that the host code made.
    ExpectedKernels expected;
};

/// Nothing for a source without host code. `earlierKernels` are the symbols of a whole build of an earlier version;
/// they give the instances of templates where the host code's spelling does not.
[[nodiscard]] std::optional<DeviceCode> deviceCodeOf(const StagedSource& source, const ToolFlags& flags,
                                                     const QStringList& earlierKernels);

} // namespace warpdesk

#pragma once

#include "core/launch/launch_spec.h"

namespace warpdesk {

/// How to run a source's kernels.
struct LaunchPlans {
    QList<LaunchSpec> launches;             ///< At most one for each kernel.
    QMap<QString, QList<SweepAxis>> sweeps; ///< By the launch's kernel.

    bool operator==(const LaunchPlans&) const = default;
};

} // namespace warpdesk

#pragma once

#include "core/compile/device_reach.h"

#include <QStringList>

namespace warpdesk {

/// Which kernels a source should give, going by its spelling.
struct ExpectedKernels {
    QStringList names;          ///< Bare names of those that it defines; of a template, only if something uses it.
    QStringList instantiations; ///< "transpose<32>", for each launch that spells out all of the arguments.
    /// Templates that it uses in any other way, and libraries that bring kernels of their own.
    QStringList open;
};

[[nodiscard]] ExpectedKernels expectedKernelsOf(const std::vector<SourceOutline>& outlines, const DeviceReach& reach);

} // namespace warpdesk

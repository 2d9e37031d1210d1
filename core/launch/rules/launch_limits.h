#pragma once

#include "core/launch/protocol/launch_call.h"
#include "core/launch/rules/entry_rules.h"

namespace warpdesk {

/// The bytes of all the buffers among the arguments, held at the largest qint64.
[[nodiscard]] qint64 bufferBytesOf(const QList<Argument>& arguments);

/// The part of `checkLimits` that concerns the block, the grid and shared memory.
[[nodiscard]] Result<> checkShape(const LaunchCall& launch, const EntryRules& rules, const KernelFacts& facts,
                                  const QString& device);

/// The part that concerns the cluster.
[[nodiscard]] Result<> checkCluster(const LaunchShape& shape, const EntryRules& rules, const KernelFacts& facts,
                                    const QString& device);

/// Fails for the first limit of the kernel or the device that the launch exceeds, and names it: a driver would only
/// say that a value is invalid. `device` is its id.
[[nodiscard]] Result<> checkLimits(const LaunchCall& launch, const EntryRules& rules, const KernelFacts& facts,
                                   const QString& device);

} // namespace warpdesk

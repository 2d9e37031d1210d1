#pragma once

#include "core/base/dim3.h"
#include "core/base/result.h"
#include "core/ptx/module.h"

namespace warpdesk {

/// What a kernel's directives, and the code of all that it may call, demand of a launch.
struct EntryRules {
    std::optional<Dim3> requiredBlock;
    std::optional<Dim3> maxBlock; ///< It limits the product alone.
    std::optional<Dim3> requiredCluster;
    std::optional<qint64> maxClusterBlocks;
    bool needsCluster = false;
    bool gridCountsClusters = false;
    bool synchronizesGrid = false; ///< As cooperative groups do, which takes a cooperative launch.
};

[[nodiscard]] EntryRules rulesOf(const ptx::Module& module, const ptx::Function& entry);
/// The part of those that takes no look at the code.
[[nodiscard]] EntryRules directiveRulesOf(const ptx::Module& module, const ptx::Function& entry);

/// Fails if the module uses a function or variable that neither it nor the driver defines.
[[nodiscard]] Result<> checkExternals(const ptx::Module& module);

/// The names of the `__device__` and `__constant__` variables that the module defines.
[[nodiscard]] QStringList deviceVariablesOf(const ptx::Module& module);

} // namespace warpdesk

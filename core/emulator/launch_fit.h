#pragma once

#include "core/emulator/program/execution.h"
#include "core/emulator/program/program.h"
#include "core/ptx/module.h"

namespace warpdesk::emulator {

/// The launch's kernel, if its arguments fit, and its grid and block are within the limits of a GPU and of the kernel's
/// own directives. An Error says what does not fit.
[[nodiscard]] Result<const ptx::Function*> findLaunchedKernel(const ptx::Module& module, const Execution& launch);

/// For a kernel that has been decoded, as only then are its shared variables known.
[[nodiscard]] Result<> checkSharedMemory(const Program& program, const Execution& launch);
/// Gives the launch the cluster that its kernel requires, and a grid that counts blocks.
[[nodiscard]] Result<Execution> withClusters(const ptx::Module& module, const ptx::Function& kernel, Execution launch);

} // namespace warpdesk::emulator

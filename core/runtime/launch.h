#pragma once

#include "core/runtime/runtime.h"

namespace warpdesk::runtime {

struct LaunchConfiguration {
    dim3 grid;
    dim3 block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    bool isCooperative = false;
    std::optional<dim3> cluster;
};

/// The kernel with that address in the host's code.
[[nodiscard]] tl::expected<ProgramKernel*, cudaError_t> findKernelAt(Runtime& runtime, const void* function);
[[nodiscard]] LaunchConfiguration configurationOf(const cudaLaunchConfig_t& given);
/// How many such blocks a multiprocessor holds.
[[nodiscard]] int residentBlocks(const Runtime& runtime, const ProgramKernel& kernel, int threads, size_t sharedBytes);
/// Holds the launch to the target's limits, and copies its arguments.
[[nodiscard]] tl::expected<Work, cudaError_t> launchWork(Runtime& runtime, const void* function,
                                                         const LaunchConfiguration& configuration, void** arguments);

} // namespace warpdesk::runtime

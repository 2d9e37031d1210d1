// What nvcc's own code calls, launches, and questions about kernels.
#include "core/arch/hardware_limits.h"
#include "core/runtime/launch.h"

#include <cstring>

namespace warpdesk::runtime {
namespace {

thread_local std::vector<LaunchConfiguration> pushedConfigurations;
/// Whether the next launch is written with <<< >>>, and so returns nothing to the program.
thread_local bool isChevronNext = false;

cudaError_t launchInStream(const char* name, const void* function, const LaunchConfiguration& configuration,
                           void** arguments) {
    return Runtime::call(std::exchange(isChevronNext, false) ? "A launch" : name, [&](Runtime& runtime) {
        const auto work = launchWork(runtime, function, configuration, arguments);
        return work ? runtime.streams.submit(configuration.stream, *work) : work.error();
    });
}

template <typename Body>
cudaError_t withKernel(const char* name, const void* function, const Body& body) {
    return Runtime::call(name, [&](Runtime& runtime) {
        const auto kernel = findKernelAt(runtime, function);
        return kernel ? body(runtime, **kernel) : kernel.error();
    });
}

ProgramModule& moduleOfHandle(void** handle) {
    return *reinterpret_cast<ProgramModule*>(handle);
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the toolkit's headers fix these names.
extern "C" void** __cudaRegisterFatBinary(void* image) {
    const std::scoped_lock lock(Runtime::instance().mutex);
    return reinterpret_cast<void**>(&Runtime::instance().modules.add(image));
}

extern "C" void __cudaRegisterFatBinaryEnd(void**) {}
extern "C" void __cudaUnregisterFatBinary(void**) {}

extern "C" void __cudaRegisterFunction(void** module, const char* hostFunction, char*, const char* symbol) {
    const std::scoped_lock lock(Runtime::instance().mutex);
    Runtime::instance().modules.addKernel(moduleOfHandle(module), hostFunction, symbol);
}

extern "C" void __cudaRegisterVar(void** module, const char* hostVariable, char*, const char* symbol) {
    const std::scoped_lock lock(Runtime::instance().mutex);
    Runtime::instance().modules.addVariable(moduleOfHandle(module), hostVariable, symbol);
}

extern "C" void __cudaRegisterManagedVar(void** module, void** hostPointer, char*, const char* symbol) {
    moduleOfHandle(module).managedVariables.append({symbol, hostPointer});
}

extern "C" char __cudaInitModule(void** module) {
    const auto load = [module](Runtime& runtime) {
        const Result<> loaded = runtime.modules.load(moduleOfHandle(module));
        return loaded ? cudaSuccess
                      : runtime.refuse(cudaErrorNoKernelImageForDevice, "no-ptx", "fails. " + loaded.error().text());
    };
    return Runtime::call("The use of a managed variable", load) == cudaSuccess ? 1 : 0;
}

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    pushedConfigurations.push_back({grid, block, sharedBytes, stream});
    return 0;
}

extern "C" cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
    if (pushedConfigurations.empty())
        return cudaErrorMissingConfiguration;
    const LaunchConfiguration last = pushedConfigurations.back();
    pushedConfigurations.pop_back();
    std::tie(*grid, *block, *sharedBytes, *stream) = std::tie(last.grid, last.block, last.sharedBytes, last.stream);
    isChevronNext = true;
    return cudaSuccess;
}

/// A kernel's handle is its address in the host's code.
WD_CUDA_API(__cudaGetKernel, const void** handle, const void* function) {
    *handle = function;
    return cudaSuccess;
}

WD_CUDA_API(__cudaLaunchKernel, const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
            cudaStream_t stream) {
    return launchInStream(__func__, function, {grid, block, sharedBytes, stream}, arguments);
}

WD_CUDA_API(cudaGetKernel, const void** handle, const void* function) {
    return __cudaGetKernel(handle, function);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

WD_CUDA_API(cudaLaunchKernel, const void* function, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
            cudaStream_t stream) {
    return launchInStream(__func__, function, {grid, block, sharedBytes, stream}, arguments);
}

WD_CUDA_API(cudaLaunchCooperativeKernel, const void* function, dim3 grid, dim3 block, void** arguments,
            size_t sharedBytes, cudaStream_t stream) {
    return launchInStream(__func__, function, {grid, block, sharedBytes, stream, true}, arguments);
}

WD_CUDA_API(cudaLaunchKernelExC, const cudaLaunchConfig_t* given, const void* function, void** arguments) {
    return launchInStream(__func__, function, configurationOf(*given), arguments);
}

WD_CUDA_API(cudaFuncGetAttributes, cudaFuncAttributes* attributes, const void* function) {
    return withKernel(__func__, function, [&](Runtime& runtime, const ProgramKernel& kernel) {
        const Architecture target = runtime.reporter.settings().architecture;
        const auto bound = kernel.rules.maxBlock ? kernel.rules.maxBlock : kernel.rules.requiredBlock;
        std::memset(attributes, 0, offsetof(cudaFuncAttributes, nonPortableClusterSizeAllowed) + sizeof(int));
        attributes->sharedSizeBytes = kernel.resources.sharedBytes;
        attributes->constSizeBytes = kernel.resources.constantBytes;
        attributes->localSizeBytes = kernel.resources.stackBytes;
        attributes->maxThreadsPerBlock = static_cast<int>(
            std::min<qint64>(kernel.facts.kernelMaxThreads, bound ? bound->volume() : maxThreadsPerBlock));
        attributes->numRegs = kernel.resources.registers;
        attributes->ptxVersion = kernel.module->loaded->module().header.target.value_or(target).number;
        attributes->binaryVersion = target.number;
        attributes->maxDynamicSharedSizeBytes =
            static_cast<int>(kernel.facts.maxSharedBytes) - kernel.resources.sharedBytes;
        attributes->nonPortableClusterSizeAllowed = kernel.allowsLargeClusters ? 1 : 0;
        attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
        return cudaSuccess;
    });
}

WD_CUDA_API(cudaFuncSetAttribute, const void* function, cudaFuncAttribute attribute, int value) {
    return withKernel(__func__, function, [&](Runtime& runtime, ProgramKernel& kernel) {
        if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
            kernel.allowsLargeClusters = value != 0;
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
            return cudaSuccess;
        const Architecture target = runtime.reporter.settings().architecture;
        const int most =
            limitsOf(target).sharedBytesPerBlock.value_or(maxStaticSharedBytes) - kernel.resources.sharedBytes;
        if (value < 0 || value > most)
            return runtime.explain(
                cudaErrorInvalidValue,
                {.message = fill("%1 allows this kernel %2 bytes of dynamic shared memory.", target, most)});
        kernel.facts.maxSharedBytes = kernel.resources.sharedBytes + value;
        return cudaSuccess;
    });
}

WD_CUDA_API(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* function, int threads,
            size_t sharedBytes) {
    return withKernel(__func__, function, [&](Runtime& runtime, const ProgramKernel& kernel) {
        *blocks = residentBlocks(runtime, kernel, threads, sharedBytes);
        return threads > 0 ? cudaSuccess : cudaErrorInvalidValue;
    });
}

WD_CUDA_API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, const void* function, int threads,
            size_t sharedBytes, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, sharedBytes);
}

WD_CUDA_API(cudaOccupancyMaxPotentialClusterSize, int* blocks, const void* function, const cudaLaunchConfig_t*) {
    return withKernel(__func__, function, [&](Runtime&, const ProgramKernel& kernel) {
        *blocks = kernel.rules.requiredCluster ? static_cast<int>(kernel.rules.requiredCluster->volume())
                                               : kernel.mostClusterBlocks();
        return cudaSuccess;
    });
}

WD_CUDA_API(cudaOccupancyMaxActiveClusters, int* clusters, const void* function, const cudaLaunchConfig_t* given) {
    return withKernel(__func__, function, [&](Runtime& runtime, const ProgramKernel& kernel) {
        const auto volumeOf = [](dim3 size) { return qint64{size.x} * size.y * size.z; };
        const LaunchConfiguration configuration = configurationOf(*given);
        const qint64 size = configuration.cluster ? volumeOf(*configuration.cluster)
                                                  : kernel.rules.requiredCluster.value_or(Dim3()).volume();
        const int blocks =
            residentBlocks(runtime, kernel, static_cast<int>(volumeOf(configuration.block)), configuration.sharedBytes);
        *clusters = static_cast<int>(qint64{blocks} * runtime.multiprocessors() / size);
        return cudaSuccess;
    });
}

WD_CUDA_HINT(cudaFuncSetCacheConfig)
WD_CUDA_HINT(cudaFuncSetSharedMemConfig)

} // namespace warpdesk::runtime

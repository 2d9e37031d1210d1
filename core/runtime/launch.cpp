#include "core/runtime/launch.h"

#include "core/arch/occupancy.h"
#include "core/base/demangle.h"
#include "core/emulator/emulator.h"
#include "core/emulator/program/program.h"
#include "core/launch/data/tensor_map_bits.h"
#include "core/launch/rules/launch_limits.h"
#include "core/runtime/launch_findings.h"

namespace warpdesk::runtime {
namespace {

Dim3 toDim3(dim3 size) {
    const auto bounded = [](unsigned extent) { return static_cast<int>(std::min<unsigned>(extent, INT_MAX)); };
    return {bounded(size.x), bounded(size.y), bounded(size.z)};
}

cudaError_t checkLaunch(Runtime& runtime, const ProgramKernel& kernel, const LaunchShape& shape, bool isCooperative) {
    const ProgramSettings& settings = runtime.reporter.settings();
    const cudaError_t badShape =
        settings.release < Version(13, 0) ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    if (shape.grid.volume() == 0 || shape.block.volume() == 0)
        return runtime.explain(badShape,
                               {.message = fill("Its grid is %1 and its block %2.", shape.grid, shape.block)});
    if (Result<> fits = checkShape({.shape = shape}, kernel.rules, kernel.facts, toString(settings.architecture));
        !fits) {
        const qint64 threads = shape.block.volume();
        if (shape.dynamicSharedBytes > kernel.facts.maxSharedBytes - kernel.facts.staticSharedBytes) {
            fits.error().remedy = "Use less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize.";
            return runtime.explain(cudaErrorInvalidValue, fits.error());
        }
        const bool isPastBound = kernel.rules.maxBlock && threads > kernel.rules.maxBlock->volume();
        return runtime.explain(threads > kernel.facts.deviceMaxThreads   ? badShape
                               : isPastBound                             ? cudaErrorInvalidValue
                               : threads > kernel.facts.kernelMaxThreads ? cudaErrorLaunchOutOfResources
                                                                         : badShape,
                               fits.error());
    }
    if (const Result<> fits = checkCluster(shape, kernel.rules, kernel.facts, toString(settings.architecture)); !fits)
        return runtime.explain(cudaErrorInvalidClusterSize, fits.error());
    if (const qint64 blocks = shape.cluster.value_or(kernel.rules.requiredCluster.value_or(Dim3())).volume();
        blocks > kernel.mostClusterBlocks())
        return runtime.explain(cudaErrorInvalidClusterSize,
                               {.message = fill("Its cluster has %1 blocks, and only 8 are portable.", blocks),
                                .remedy = "Set cudaFuncAttributeNonPortableClusterSizeAllowed."});
    const int room = runtime.multiprocessors() *
                     residentBlocks(runtime, kernel, static_cast<int>(shape.block.volume()), shape.dynamicSharedBytes);
    if (isCooperative && shape.grid.volume() > room)
        return runtime.explain(cudaErrorCooperativeLaunchTooLarge,
                               {.message = fill("The emulated GPU holds %1 such blocks at once.", room)});
    if (kernel.rules.synchronizesGrid && !isCooperative)
        runtime.reporter.report(
            {.severity = Severity::Warning,
             .code = "not-cooperative",
             .message = "This kernel can synchronise its grid, which on a GPU fails in an ordinary launch.",
             .hint = "Use cudaLaunchCooperativeKernel.",
             .site = ProgramReporter::callStack()});
    return cudaSuccess;
}

CapturedDevice emulatedMemory(Runtime& runtime, emulator::LoadedModule& module) {
    using Range = CapturedDevice::Range;
    return {
        .allocationAt = [&runtime](quint64 address) -> Result<std::optional<Range>> {
            const Allocation* allocation = runtime.allocations.at(address);
            if (allocation != nullptr && !allocation->isFreed)
                return Range{allocation->address, static_cast<qint64>(allocation->bytes)};
            if (!runtime.memory.bytesAt(address).empty())
                return fail(ErrorKind::BadInput, "It is given a pointer into a module's variable or the device heap.");
            return std::nullopt;
        },
        .variable = [&module](const QString& symbol) -> std::optional<Range> {
            const auto variable = module.variable(symbol);
            return variable ? std::optional(Range{variable->address, variable->bytes}) : std::nullopt;
        },
        .read = [&runtime](Range range) -> Result<QByteArray> {
            return QByteArray(reinterpret_cast<const char*>(runtime.memory.bytesAt(range.address).data()), range.bytes);
        }};
}

/// Another GPU or driver may need other bytes for them.
QList<PassedTensorMap> tensorMapsAmong(const Runtime& runtime, const QList<QByteArray>& parameters) {
    QList<PassedTensorMap> maps;
    for (int index = 0; index < parameters.size(); ++index) {
        for (qint64 offset = 0; offset + TensorMap::bytes <= parameters[index].size(); offset += TensorMap::alignment) {
            const QByteArrayView bytes = QByteArrayView(parameters[index]).sliced(offset, TensorMap::bytes);
            const auto map =
                decodeTensorMap(std::as_bytes(std::span<const char, TensorMap::bytes>(bytes.data(), TensorMap::bytes)));
            if (map && runtime.allocations.at(map->address) != nullptr && encodeTensorMap(*map) == bytes)
                maps.append({index, offset, *map});
        }
    }
    return maps;
}

Result<Capture> startCapture(Runtime& runtime, const ProgramKernel& kernel, const emulator::Execution& execution) {
    emulator::LoadedModule& module = *kernel.module->loaded;
    if (WD_TRY(module.program(*kernel.entry, {}, QDeadlineTimer::Forever))->textureUse)
        return fail(ErrorKind::BadInput, "It uses a texture or a surface.");
    Capture capture{.kernel = kernel.symbol,
                    .grid = execution.grid,
                    .block = execution.block,
                    .cluster = execution.cluster,
                    .dynamicSharedBytes = execution.dynamicSharedBytes,
                    .device = "the emulator",
                    .architecture = runtime.reporter.settings().architecture,
                    .ptx = module.module().text};
    for (const emulator::Execution::Parameter& parameter : execution.parameters)
        capture.parameters.append(parameter.bytes);
    capture.tensorMaps = tensorMapsAmong(runtime, capture.parameters);
    WD_TRY(runtime.reporter.recordBefore(capture, &module.module(), emulatedMemory(runtime, module)));
    return capture;
}

void addToProfile(Runtime& runtime, ProgramModule& module, const QList<PtxLineCounters>& profile) {
    // A program that crashes or is stopped loses only what it counted since.
    static QDeadlineTimer due(0);
    for (const PtxLineCounters& line : profile) {
        module.unsentProfile[line.ptxLine].ptxLine = line.ptxLine;
        module.unsentProfile[line.ptxLine].add(line);
    }
    if (due.hasExpired()) {
        runtime.sendProfiles();
        due.setRemainingTime(std::chrono::seconds(2));
    }
}

cudaError_t runLaunch(Runtime& runtime, const void* function, const emulator::Execution& execution,
                      const CallStack& site) {
    const auto found = findKernelAt(runtime, function);
    if (!found || runtime.hasFaulted())
        return found ? cudaSuccess : found.error();
    const ProgramKernel& kernel = **found;
    emulator::LoadedModule& module = *kernel.module->loaded;
    LaunchEvent launch{.kernel = kernel.symbol,
                       .grid = execution.grid,
                       .block = execution.block,
                       .dynamicSharedBytes = execution.dynamicSharedBytes,
                       .site = site};
    std::optional<Result<Capture>> capture;
    if (runtime.reporter.announce(launch))
        capture = startCapture(runtime, kernel, execution);
    for (const emulator::Execution::Parameter& parameter : execution.parameters)
        runtime.allocations.notePassed(parameter.bytes);
    const auto outcome = emulator::execute(module, execution, {.timeout = std::chrono::years(1)});
    if (outcome) {
        runtime.addKernelOutput(outcome->output);
        runtime.noteFault(reportFindings(runtime, *kernel.module, launch, execution, *outcome));
        runtime.touch(outcome->footprint, shortened(plainName(kernel.symbol), 80), site);
        if (!outcome->limits.isEmpty() && outcome->limits != std::exchange(kernel.module->sentLimits, outcome->limits))
            runtime.reporter.send({.limits = outcome->limits});
        addToProfile(runtime, *kernel.module, outcome->profile);
    } else {
        runtime.reporter.report({.code = "launch-failed",
                                 .message = outcome.error().message,
                                 .hint = outcome.error().remedy,
                                 .site = site});
        runtime.noteFault(cudaErrorLaunchFailure);
    }
    if (capture)
        runtime.reporter.recordAfter(launch, std::move(*capture), emulatedMemory(runtime, module));
    return cudaSuccess;
}

} // namespace

tl::expected<ProgramKernel*, cudaError_t> findKernelAt(Runtime& runtime, const void* function) {
    const Result<ProgramKernel*> kernel = runtime.modules.kernel(function);
    if (!kernel)
        return tl::unexpected(
            runtime.refuse(cudaErrorNoKernelImageForDevice, "no-ptx", "fails. " + kernel.error().text()));
    if (*kernel == nullptr)
        return tl::unexpected(cudaErrorInvalidDeviceFunction);
    return *kernel;
}

LaunchConfiguration configurationOf(const cudaLaunchConfig_t& given) {
    LaunchConfiguration configuration{given.gridDim, given.blockDim, given.dynamicSmemBytes, given.stream};
    for (const cudaLaunchAttribute& attribute : std::span(given.attrs, given.numAttrs)) {
        const auto& cluster = attribute.val.clusterDim;
        if (attribute.id == cudaLaunchAttributeCooperative)
            configuration.isCooperative = attribute.val.cooperative != 0;
        else if (attribute.id == cudaLaunchAttributeClusterDimension && cluster.x > 0 && cluster.y > 0 && cluster.z > 0)
            configuration.cluster = dim3(cluster.x, cluster.y, cluster.z);
    }
    return configuration;
}

int residentBlocks(const Runtime& runtime, const ProgramKernel& kernel, int threads, size_t sharedBytes) {
    const Resources& resources = kernel.resources;
    if (sharedBytes > static_cast<size_t>(kernel.facts.maxSharedBytes - resources.sharedBytes))
        return 0;
    const BlockNeeds needs{threads, resources.registers, resources.sharedBytes + static_cast<int>(sharedBytes),
                           std::max(1, resources.barriers)};
    return occupancyOf(runtime.reporter.settings().architecture, needs)
        .value_or(Occupancy{.blocksPerSm = 1})
        .blocksPerSm;
}

tl::expected<Work, cudaError_t> launchWork(Runtime& runtime, const void* function,
                                           const LaunchConfiguration& configuration, void** arguments) {
    const auto found = findKernelAt(runtime, function);
    if (!found)
        return tl::unexpected(found.error());
    const ProgramKernel& kernel = **found;
    emulator::Execution execution{kernel.symbol,
                                  toDim3(configuration.grid),
                                  toDim3(configuration.block),
                                  static_cast<qint64>(std::min<size_t>(configuration.sharedBytes, INT_MAX)),
                                  {},
                                  runtime.reporter.settings().checks,
                                  runtime.streams.order.hasStreams(),
                                  configuration.cluster ? std::optional(toDim3(*configuration.cluster)) : std::nullopt};
    const LaunchShape shape{.grid = execution.grid,
                            .block = execution.block,
                            .cluster = execution.cluster,
                            .dynamicSharedBytes = execution.dynamicSharedBytes};
    if (const cudaError_t error = checkLaunch(runtime, kernel, shape, configuration.isCooperative);
        error != cudaSuccess)
        return tl::unexpected(error);
    if (arguments == nullptr && !kernel.entry->parameters.empty())
        return tl::unexpected(cudaErrorInvalidValue);
    for (const ptx::Variable& parameter : kernel.entry->parameters)
        execution.parameters.append({{}, QByteArray(static_cast<const char*>(*arguments++), parameter.bytes())});
    return [&runtime, function, execution, site = ProgramReporter::callStack()] {
        return runLaunch(runtime, function, execution, site);
    };
}

} // namespace warpdesk::runtime

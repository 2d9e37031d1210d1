#include "core/emulator/launch_fit.h"

#include "core/arch/hardware_limits.h"
#include "core/launch/rules/launch_limits.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

Result<> checkDirectives(const ptx::Module& module, const ptx::Function& kernel, const Dim3& block) {
    for (const ptx::Directive& directive : kernel.directives) {
        const Dim3 size = directive.extents();
        const std::string_view name = module.view(directive.name);
        if ((name == ".reqntid" && size != block) || (name == ".maxntid" && block.volume() > size.volume()))
            return fail(
                ErrorKind::BadInput,
                fill("A block of %1 does not fit the kernel's %2 %3.", block, module.string(directive.name), size),
                "Change the block, or the kernel's launch bounds.");
    }
    return {};
}

Result<> checkArguments(const ptx::Function& kernel, const Execution& launch) {
    if (launch.parameters.size() != std::ssize(kernel.parameters))
        return fail(ErrorKind::BadInput,
                    fill("The kernel takes %1, and the launch has %2.",
                         counted(std::ssize(kernel.parameters), "argument"), launch.parameters.size()));
    for (qsizetype index = 0; index < launch.parameters.size(); ++index)
        if (const qint64 bytes = kernel.parameters[index].bytes(); launch.parameters[index].bytes.size() != bytes)
            return fail(ErrorKind::BadInput,
                        fill("Parameter %1 has %2, and its argument has %3.", launch.parameterName(index),
                             counted(bytes, "byte"), launch.parameters[index].bytes.size()));
    return {};
}

} // namespace

Result<const ptx::Function*> findLaunchedKernel(const ptx::Module& module, const Execution& launch) {
    const std::vector<const ptx::Function*> entries = module.entries();
    const auto kernel =
        std::ranges::find(entries, launch.kernel, [&](const auto* entry) { return module.string(entry->name); });
    if (kernel == entries.end())
        return fail(ErrorKind::BadInput, fill("The PTX has no kernel %1.", launch.kernel));
    if (module.header.version && module.header.version < Version(1, 4))
        return fail(ErrorKind::BadInput, "The emulator runs PTX 1.4 and later.",
                    "Older PTX declares a kernel's parameters in its body. Move them to its head, and raise .version.");
    if (module.endsInsideBlock)
        return fail(ErrorKind::BadInput, "The PTX ends inside a function.", "Check that the file is complete.");
    const Dim3 &grid = launch.grid, &block = launch.block;
    if (std::min({block.x, block.y, block.z}) < 1 || block.volume() > maxThreadsPerBlock || block.z > maxBlockDepth)
        return fail(ErrorKind::BadInput, fill("No GPU has blocks of %1 threads.", block),
                    "Use 1 to 1024 threads, and at most 64 along z.");
    if (std::min({grid.x, grid.y, grid.z}) < 1 || std::max(grid.y, grid.z) > maxGridHeight)
        return fail(ErrorKind::BadInput, fill("No GPU has grids of %1 blocks.", grid),
                    "Use at least one block, and at most 65535 along y and z.");
    WD_TRY(checkDirectives(module, **kernel, block));
    WD_TRY(checkArguments(**kernel, launch));
    return *kernel;
}

Result<Execution> withClusters(const ptx::Module& module, const ptx::Function& kernel, Execution launch) {
    const EntryRules rules = directiveRulesOf(module, kernel);
    WD_TRY(
        checkCluster({.grid = launch.grid, .cluster = launch.cluster}, rules, {.hasClusters = true}, "the emulator"));
    launch.cluster = launch.cluster ? launch.cluster : rules.requiredCluster;
    for (int Dim3::* axis : {&Dim3::x, &Dim3::y, &Dim3::z})
        if (rules.gridCountsClusters && launch.cluster &&
            __builtin_mul_overflow(launch.grid.*axis, (*launch.cluster).*axis, &(launch.grid.*axis)))
            return fail(ErrorKind::BadInput, "No GPU has a grid of that many clusters.");
    return launch;
}

Result<> checkSharedMemory(const Program& program, const Execution& launch) {
    const auto staticBytes = static_cast<qint64>(program.staticSharedBytes);
    const qint64 dynamicBytes = launch.dynamicSharedBytes;
    if (dynamicBytes >= 0 && dynamicBytes <= maxSharedBytesPerBlock - staticBytes)
        return {};
    return fail(ErrorKind::BadInput,
                fill("The kernel's %1 of static and the launch's %2 of dynamic shared memory are more than the %3 that "
                     "a block can have.",
                     byteSize(staticBytes), byteSize(dynamicBytes), byteSize(maxSharedBytesPerBlock)),
                "Use less shared memory.");
}

} // namespace warpdesk::emulator

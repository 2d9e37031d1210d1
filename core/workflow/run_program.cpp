#include "core/workflow/run_program.h"

#include "core/compile/opencl.h"
#include "core/device/load_verdict.h"
#include "core/launch/entry_rules.h"
#include "core/launch/guard.h"

namespace warpdesk {
namespace {

/// Whether the GPU takes the cubin rather than the PTX.
Result<bool> takesCubin(const DeviceBuild& built, const Environment& environment) {
    const Build& build = *built.build;
    const BuildOptions& options = built.prepared.request.options;
    const Gpu gpu = WD_TRY(environment.cuda.gpu(built.device.ordinal));
    if (build.platform == Platform::X86)
        return fail(ErrorKind::Rejected, "This is 32-bit PTX, which current drivers do not load.",
                    "Run it on the emulator, or build for x64.");
    QList<Image> images{imageOf(*build.module)};
    // The JIT's own code is what that choice is about, and only the driver links relocatable code.
    if (!build.cubin.isEmpty() && options.assembler == Assembler::Ptxas && !options.compile.relocatable)
        images.append({ImageKind::Cubin, build.assembledFor, built.prepared.toolkit->release()});
    // Without NVML the driver's version is unknown, and the driver has to answer for itself.
    const Version anyDriver(9999, 0);
    const LoadVerdict verdict =
        judgeLoad(images, gpu.architecture, environment.cuda.driver.value_or(Driver()).version.value_or(anyDriver));
    if (!verdict.loads())
        return fail(
            ErrorKind::Rejected,
            fill("The build for %1 does not load on %2. %3", build.targetName(), built.device.id(), verdict.reason),
            fill("Build for %1, or run it on the emulator.", gpu.architecture));
    return verdict.via->kind == ImageKind::Cubin;
}

Result<QByteArray> assembleGuarded(const QByteArray& ptx, const DeviceBuild& built, const BuildContext& context,
                                   Log& log) {
    const PreparedRequest& prepared = built.prepared;
    const Architecture architecture = *built.build->assembledFor;
    const Assembly assembly =
        WD_TRY(assembleOnce(context.pipeline.assemblies, ptx, architecture, prepared.flags.ptxas, *prepared.toolkit,
                            {prepared.request.options.limits(context.stop)}, log));
    if (!assembly.ok)
        return fail(ErrorKind::Rejected,
                    "ptxas refuses the kernel with its guard: " + assembly.diagnostics.value(0).message,
                    "Run it without the guard.");
    return assembly.cubin;
}

} // namespace

Result<LoadCall> programFor(const DeviceBuild& built, const Kernel& kernel, const std::optional<Dim3>& guardedSize,
                            const BuildContext& context, Log& log) {
    const BuildOptions& options = built.prepared.request.options;
    LoadCall call{.kernel = kernel.name};
    if (built.device.kind == RunDevice::Kind::OpenCl) {
        if (guardedSize)
            return fail(ErrorKind::BadInput, "The guard is added to PTX, and this kernel is OpenCL C.",
                        "Compare get_global_id() with the size in the kernel itself.");
        call.openCl = WD_TRY(openClBuildCall(built.prepared.openClSource, options.compile, built.device.ordinal));
        return call;
    }

    const ptx::Module& module = *built.build->module;
    call.image = guardedSize ? WD_TRY(addGuard(module, *entryOf(*built.build, kernel), *guardedSize)) : module.text;
    if (built.device.kind == RunDevice::Kind::Emulator)
        return call;
    call.jit = options.jit;
    call.variables = deviceVariablesOf(module);
    if (WD_TRY(takesCubin(built, context.environment)))
        call.image = guardedSize ? WD_TRY(assembleGuarded(call.image, built, context, log)) : built.build->cubin;
    return call;
}

} // namespace warpdesk

#include "core/workflow/run_build.h"

#include "core/base/demangle.h"
#include "core/launch/launch_call.h"
#include "core/workflow/targets.h"

#include <algorithm>

namespace warpdesk {
namespace {

QList<RunDevice> allRunDevices(const Environment& environment) {
    QList<RunDevice> devices;
    for (const Gpu& gpu : environment.cuda.gpus)
        devices.append({RunDevice::Kind::Cuda, gpu.ordinal, gpu.name});
    for (const OpenClDevice& device : environment.openCl.devices)
        devices.append({RunDevice::Kind::OpenCl, device.ordinal, device.name});
    return devices << RunDevice{RunDevice::Kind::Emulator, 0, describeEmulator().value};
}

Error noSuchDevice(const QString& id, Language language, const Environment& environment) {
    const bool isOpenCl = language == Language::OpenCl;
    QStringList ids;
    for (const RunDevice& device : devicesFor(language, environment))
        ids.append(device.id());
    const QString choices = ids.isEmpty() ? QString() : fill("This file can run on %1.", ids.join(", "));
    if (!id.isEmpty() && id.startsWith("opencl:") != isOpenCl)
        return {ErrorKind::BadInput, fill("%1 does not run %2.", id, isOpenCl ? "OpenCL C" : "CUDA C++ or PTX"),
                choices};
    if (ids.isEmpty())
        return {ErrorKind::Missing, fill("There is no OpenCL device. %1", environment.openCl.problem).trimmed(),
                "Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) to run on the CPU."};
    const auto problem = isOpenCl ? std::nullopt : environment.cuda.problem();
    return {ErrorKind::Missing, fill("There is no %1. %2", id, problem ? problem->message : QString()).trimmed(),
            choices};
}

PreparedRequest prepareForGpu(BuildRequest request, int ordinal, Environment environment) {
    BuildOptions& options = request.options;
    options.gpu = ordinal;
    if (languageOf(request.path) == Language::Ptx && !chosenToolkit(options, environment.toolchain))
        options.assembler = Assembler::Jit;
    // The first GPU decides the default target.
    environment.cuda.gpus = environment.cuda.gpus.mid(ordinal, 1);
    PreparedRequest prepared = prepare(request, environment);
    const Architecture gpu = environment.installedArchitecture().value_or(Architecture());
    // Machine code that runs comes first, then PTX that the driver can assemble.
    for (const auto runsOn : {ptxRunsOn, cubinRunsOn})
        std::ranges::stable_partition(prepared.targets, [&](const PreparedRequest::Target& target) {
            return target.platform == Platform::X64 && runsOn(target.architecture, gpu);
        });
    return prepared;
}

/// The emulator takes PTX that no assembler here does. Where one does, the build has its figures too.
Build buildForEmulator(const PreparedRequest& prepared, const BuildContext& context) {
    std::optional<Build> unassembled;
    const Build build =
        buildTarget(prepared, prepared.targets.first(), context, [&](const Build& sofar) { unassembled = sofar; });
    if (build.ok() || !unassembled || hasErrors(unassembled->diagnostics) || build.failure == ErrorKind::Stopped)
        return build;
    unassembled->isFinished = true;
    unassembled->seconds = build.seconds;
    unassembled->log = build.log;
    if (build.failure == ErrorKind::Rejected && build.platform == Platform::X64)
        for (Diagnostic diagnostic : build.diagnostics)
            if (std::exchange(diagnostic.severity, Severity::Warning) == Severity::Error) {
                diagnostic.message.prepend("ptxas refuses this PTX: ");
                unassembled->diagnostics.append(diagnostic);
            }
    return *unassembled;
}

} // namespace

DeviceKind deviceKindOf(const RunDevice& device) {
    switch (device.kind) {
    case RunDevice::Kind::Cuda: return DeviceKind::Cuda;
    case RunDevice::Kind::OpenCl: return DeviceKind::OpenCl;
    case RunDevice::Kind::Emulator: break;
    }
    return DeviceKind::Emulator;
}

QString RunDevice::id() const {
    return deviceId(deviceKindOf(*this), ordinal);
}

QList<RunDevice> devicesFor(Language language, const Environment& environment) {
    QList<RunDevice> devices = allRunDevices(environment);
    devices.removeIf([&](const RunDevice& device) {
        return (device.kind == RunDevice::Kind::OpenCl) != (language == Language::OpenCl);
    });
    return devices;
}

Result<RunDevice> findDevice(const QString& id, Language language, const Environment& environment) {
    for (const RunDevice& device : devicesFor(language, environment))
        if (id.isEmpty() || device.id() == id)
            return device;
    return tl::unexpected(noSuchDevice(id, language, environment));
}

DeviceBuild buildFor(const RunDevice& device, BuildRequest request, const BuildContext& context) {
    const bool isEmulated = device.kind == RunDevice::Kind::Emulator;
    if (isEmulated) {
        request.options.compile.lineInfo = true;
        request.options.assembler = Assembler::Ptxas;
    }
    if (device.kind == RunDevice::Kind::OpenCl)
        request.options.openClDevice = device.ordinal;
    const PreparedRequest prepared = device.kind == RunDevice::Kind::Cuda
                                         ? prepareForGpu(request, device.ordinal, context.environment)
                                         : prepare(request, context.environment);
    return {device, prepared,
            std::make_shared<const Build>(isEmulated ? buildForEmulator(prepared, context)
                                                     : buildTarget(prepared, prepared.targets.first(), context))};
}

Result<Kernel> kernelToLaunch(const Build& build, const QString& name) {
    constexpr qsizetype shown = 8;
    if (build.kernels.isEmpty())
        return fail(ErrorKind::BadInput, "The file has no kernel to run.",
                    build.templates.isEmpty()
                        ? QString()
                        : fill("Instantiate one, as in --instantiate '%1'.", build.templates.first().example));
    QStringList symbols;
    for (const Kernel& kernel : build.kernels)
        symbols.append(kernel.name);
    if (!name.isEmpty() || symbols.size() == 1)
        return build.kernels[name.isEmpty() ? 0 : symbols.indexOf(WD_TRY(findKernel(symbols, name)))];
    QStringList names = symbols.mid(0, shown);
    std::ranges::transform(names, names.begin(), plainName);
    return fail(ErrorKind::BadInput, fill("The file has %1, and none is chosen.", counted(symbols.size(), "kernel")),
                fill("Name one (--kernel): %1%2", names.join("; "), symbols.size() > shown ? "; …" : "."));
}

} // namespace warpdesk

#include "core/base/demangle.h"
#include "core/run/run_build.h"

#include <algorithm>

namespace warpdesk {

bool mayBeSameKernel(const QString& one, const QString& other) {
    return findKernel({one}, other) || findKernel({other}, one);
}

Result<Kernel> kernelToLaunch(const Build& build, const QString& name) {
    constexpr qsizetype shown = 8;
    if (build.kernels.isEmpty())
        return fail(ErrorKind::BadInput, "The file has no kernel to run.",
                    build.templates.isEmpty() ? QString()
                                              : fill("Instantiate one, as in '%1'.", build.templates.first().example));
    const QStringList symbols = build.kernelNames();
    if (!name.isEmpty() || symbols.size() == 1)
        return build.kernels[name.isEmpty() ? 0 : symbols.indexOf(WD_TRY(findKernel(symbols, name)))];
    QStringList names = symbols.mid(0, shown);
    std::ranges::transform(names, names.begin(), plainName);
    return fail(ErrorKind::BadInput, fill("The file has %1, and none is chosen.", counted(symbols.size(), "kernel")),
                fill("Choose a kernel: %1%2", names.join("; "), symbols.size() > shown ? "; …" : "."));
}

FormulaNames DeviceBuild::namesFor(const LaunchSpec& launch) const {
    return {launch.lets, prepared.request.options.compile.macros + prepared.flags.macros, build->sourceTexts,
            kernelToLaunch(*build, launch.kernel).value_or(Kernel()).demangled};
}

LaunchSpec withCompiledShape(LaunchSpec launch, const Build& build) {
    const auto shape = kernelToLaunch(build, launch.kernel).value_or(Kernel()).compiledShape;
    if (!shape)
        return launch;
    launch.block = launch.block.value_or(Dim3{shape->threads});
    if (shape->clusterBlocks > 1 && !launch.cluster)
        launch.cluster = Dim3{shape->clusterBlocks};
    if (launch.dynamicSharedBytes == 0)
        launch.dynamicSharedBytes = shape->dynamicSharedBytes;
    return launch;
}

Result<Signature> signatureFor(const DeviceBuild& built, const QString& name, const BuildContext& context, Log& log) {
    const Kernel kernel = WD_TRY(kernelToLaunch(*built.build, name));
    if (context.onProgress)
        context.onProgress({"Reading the kernel's types"});
    return readSignature(built.prepared, *built.build, kernel, context, log);
}

} // namespace warpdesk

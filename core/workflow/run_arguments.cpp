#include "core/workflow/run_build.h"

#include "core/base/demangle.h"
#include "core/launch/npy.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace warpdesk {
namespace {

Result<> checkArgumentCount(const Kernel& kernel, const Signature& signature, qsizetype given) {
    if (given == signature.parameters.size())
        return {};
    QStringList declared;
    for (const Slot& slot : signature.parameters)
        declared.append(fill("%1 %2", slot.declaredType, slot.name));
    return fail(ErrorKind::BadInput,
                fill("%1 takes %2, but the launch has %3.", plainName(kernel.name),
                     counted(declared.size(), "argument"), given),
                declared.isEmpty() ? QString()
                                   : fill("Give one for each parameter (--arg), in order: %1.", declared.join(", ")));
}

Result<Slot> findSymbol(const Signature& signature, const QString& name) {
    QStringList names;
    QList<Slot> unqualified;
    for (const Slot& slot : signature.symbols) {
        if (slot.name == name || slot.symbol == name)
            return slot;
        if (slot.name.endsWith("::" + name))
            unqualified.append(slot);
        names.append(slot.name);
    }
    if (unqualified.size() == 1)
        return unqualified.first();
    return fail(ErrorKind::BadInput, fill("The module has no __constant__ or __device__ variable \"%1\".", name),
                names.isEmpty() ? "It has none at all." : fill("It has: %1.", names.join(", ")));
}

Result<BoundArguments::Expectation> readExpectation(const QString& number, const QString& path,
                                                    const QList<Argument>& arguments) {
    const int index = WD_TRY(bufferNumbered(number, arguments));
    const Array array = WD_TRY(readNpy(path));
    if (array.count() != arguments[index].buffer.count)
        return fail(ErrorKind::BadInput,
                    fill("%1 has %2, but %3 (argument %4) has %5.", path, counted(array.count(), "element"),
                         arguments[index].name, index, arguments[index].buffer.count),
                    "Give a reference of the same length.");
    return BoundArguments::Expectation{index, QFileInfo(path).fileName(), array};
}

} // namespace

LaunchSpec defaultLaunch(const Kernel& kernel, const Signature& signature) {
    const Dim3 size = signature.dimensions == 1   ? Dim3{65536}
                      : signature.dimensions == 2 ? Dim3{256, 256}
                                                  : Dim3{32, 32, 32};
    LaunchSpec launch{
        .kernel = plainName(kernel.name), .size = size, .arguments = defaultArguments(signature, size.volume())};
    // Tiled code assumes a square block, most often this one, and the device would choose a wide one. Only an OpenCL
    // device knows whether its kernel requires another.
    if (signature.dimensions == 2 && !kernel.openCl && !kernel.tuning.applied.threadBound())
        launch.block = Dim3{16, 16};
    // Nothing says how many elements one of Triton's programs takes, so there is just one.
    if (const auto& shape = kernel.compiledShape) {
        launch.size.reset();
        launch.grid = Dim3{shape->clusterBlocks};
        launch.block = Dim3{shape->threads};
        launch.cluster = shape->clusterBlocks > 1 ? launch.grid : std::nullopt;
        launch.dynamicSharedBytes = shape->dynamicSharedBytes;
    }
    return launch;
}

Result<int> bufferNumbered(const QString& number, const QList<Argument>& arguments) {
    QStringList buffers;
    for (int index = 0; index < arguments.size(); ++index) {
        if (arguments[index].kind != Argument::Kind::Buffer)
            continue;
        if (number == toString(index) || number == arguments[index].name)
            return index;
        buffers.append(fill("%1 (%2)", index, arguments[index].name));
    }
    return fail(ErrorKind::BadInput, fill("Argument %1 is not a buffer of this launch.", number),
                buffers.isEmpty() ? "It has none."
                                  : fill("Arguments count from 0, and the buffers are %1.", buffers.join(", ")));
}

Result<BoundArguments> bindArguments(const DeviceBuild& built, const LaunchSpec& launch, const QString& folder) {
    const Kernel kernel = WD_TRY(kernelToLaunch(*built.build, launch.kernel));
    const Signature signature = signatureOf(*built.build, kernel);
    WD_TRY(checkArgumentCount(kernel, signature, launch.arguments.size()));

    BoundArguments bound;
    for (qsizetype index = 0; index < signature.parameters.size(); ++index) {
        auto argument = bind(signature.parameters[index], launch.arguments[index], folder);
        if (!argument)
            argument.error().message.prepend(fill("Argument %1, ", index));
        bound.arguments.append(WD_TRY(std::move(argument)));
    }
    for (const auto& [name, text] : launch.symbols.asKeyValueRange()) {
        const Slot slot = WD_TRY(findSymbol(signature, name));
        bound.symbols.insert(slot.symbol, WD_TRY(bind(slot, text, folder)));
    }
    for (const auto& [number, path] : launch.expected.asKeyValueRange())
        bound.expected.append(WD_TRY(readExpectation(number, QDir(folder).filePath(path), bound.arguments)));
    return bound;
}

} // namespace warpdesk

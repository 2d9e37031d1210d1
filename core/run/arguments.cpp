#include "core/run/run_build.h"

#include "core/base/demangle.h"
#include "core/launch/data/npy.h"
#include "core/launch/signature/argument_formulas.h"
#include "core/launch/signature/binding.h"
#include "core/launch/signature/default_arguments.h"
#include "core/launch/signature/tensor_map_text.h"
#include "core/run/replay.h"

#include <QDir>
#include <QFileInfo>

#include <algorithm>

namespace warpdesk {
namespace {

/// Compilers for Python give a kernel more parameters than its source has.
QString addedParameterWords(const Build& build, const Kernel& kernel, qsizetype missing) {
    if (kernel.name.contains("cudapy") || kernel.name.contains("numba"))
        return " Numba passes an array as several: two null pointers, its count of elements, an element's size, the "
               "buffer, then each extent and each stride in bytes.";
    const bool isFromTriton =
        languageOf(build.file) == Language::Ptx && build.ptx().contains(".reqntid") && build.ptx().contains(".py\"");
    return isFromTriton && missing > 0
               ? " Triton leaves out constexpr parameters, and adds pointers to scratch memory at "
                 "the end: two since version 3.5. Give 0 for each."
               : QString();
}

Result<> checkArgumentCount(const Build& build, const Kernel& kernel, const Signature& signature, qsizetype given) {
    if (given == signature.parameters.size())
        return {};
    QStringList declared;
    for (const Slot& slot : signature.parameters)
        declared.append(fill("%1 %2", slot.declaredType, slot.name));
    return fail(ErrorKind::BadInput,
                fill("%1 takes %2, but the launch has %3.", plainName(kernel.name),
                     counted(declared.size(), "argument"), given),
                declared.isEmpty() ? QString()
                                   : fill("Give one for each parameter, in order: %1.%2", declared.join(", "),
                                          addedParameterWords(build, kernel, declared.size() - given)));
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
    if (Result<> fits = checkSameShape(arguments[index].shape, array.shape); !fits) {
        fits.error().message.prepend(
            fill("%1 cannot verify %2 (argument %3). ", path, arguments[index].name, arguments[index].number));
        return tl::unexpected(fits.error());
    }
    return BoundArguments::Expectation{index, QFileInfo(path).fileName(), array};
}

/// Gathers the bindings of one launch.
class LaunchBinder {
public:
    LaunchBinder(const Build& build, const Signature& signature, QString folder)
        : build_(build), signature_(signature), folder_(std::move(folder)) {}

    Result<> addParameter(const QString& text) {
        const int index = static_cast<int>(bound_.arguments.size());
        auto binding = bind(signature_.parameters[index], text, folder_);
        if (!binding)
            binding.error().message.prepend(fill("Argument %1, ", index));
        if (binding && binding->tensorMap)
            bound_.tensorMaps.append({index, 0, *binding->tensorMap});
        bound_.arguments.append(take(WD_TRY(std::move(binding)), toString(index), {.argument = index}));
        return {};
    }

    Result<> addSymbol(const QString& name, const QString& text) {
        const Slot slot = WD_TRY(findSymbol(signature_, name));
        if (TensorMapText::parse(text))
            return fail(ErrorKind::BadInput,
                        fill("%1 is a variable, and only a parameter takes tensormap(…).", slot.name),
                        "Run the program that makes the map, and take the launch from there.");
        Argument value = take(WD_TRY(bind(slot, text, folder_)), slot.name, {.symbol = slot.symbol});
        if (value.kind == Argument::Kind::Buffer) {
            value.pointer = {.symbol = slot.symbol};
            pointees_.append(std::exchange(value, {.bytes = QByteArray(slot.size, '\0')}));
        }
        bound_.symbols.insert(slot.symbol, value);
        return {};
    }

    BoundArguments finish() {
        bound_.arguments += pointees_;
        if (!unchecked_.isEmpty())
            bound_.doubts.append({.severity = Severity::Note,
                                  .message = fill("No type is known for %1, so what was given for %2 is not checked.",
                                                  unchecked_.join(", "), unchecked_.size() == 1 ? "it" : "them"),
                                  .file = build_.file,
                                  .code = "unknown-types",
                                  .hint = signature_.whyUntyped});
        return std::move(bound_);
    }

private:
    Argument take(Binding binding, const QString& number, PointerPlace place) {
        for (Argument& pointee : binding.pointees) {
            place.offset = pointee.pointer->offset;
            pointee.pointer = place;
            pointee.number = binding.tensorMap ? number : number + '.' + pointee.number;
            pointees_.append(pointee);
        }
        if (!binding.isChecked)
            unchecked_.append(binding.argument.name);
        for (const QString& warning : std::as_const(binding.warnings))
            bound_.doubts.append({Severity::Warning, warning, build_.file, 0, "doubtful-argument"});
        binding.argument.number = number;
        // The parameter's number and name stand for the tensor.
        if (binding.tensorMap && binding.argument.kind == Argument::Kind::Buffer) {
            binding.argument.number += ".map";
            binding.argument.name += ".map";
        }
        return binding.argument;
    }

    const Build& build_;
    const Signature& signature_;
    QString folder_;
    BoundArguments bound_;
    QList<Argument> pointees_;
    QStringList unchecked_;
};

} // namespace

LaunchSpec defaultLaunch(const Kernel& kernel, const Signature& signature) {
    const int dimensions = signature.indices.dimensions();
    const Dim3 size = dimensions == 1 ? Dim3{65536} : dimensions == 2 ? Dim3{256, 256} : Dim3{32, 32, 32};
    LaunchSpec launch{
        .kernel = plainName(kernel.name), .size = size, .arguments = defaultArguments(signature, size.volume())};
    // Tiled code assumes a square block, most often this one, and the device would choose a wide one. Only an OpenCL
    // device knows whether its kernel requires another.
    if (dimensions == 2 && !kernel.openCl && !kernel.tuning.applied.threadBound())
        launch.block = signature.indices.wantsFlatBlock(1) ? Dim3{256} : Dim3{16, 16};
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
        if (number == arguments[index].number || number == arguments[index].name)
            return index;
        buffers.append(fill("%1 (%2)", arguments[index].number, arguments[index].name));
    }
    return fail(ErrorKind::BadInput, fill("Argument %1 is not a buffer of this launch.", number),
                buffers.isEmpty() ? "It has none."
                                  : fill("Arguments count from 0, and the buffers are %1.", buffers.join(", ")));
}

Result<LaunchSpec> withValuesWorkedOut(LaunchSpec launch, const FormulaNames& names) {
    for (QString& argument : launch.arguments)
        argument = WD_TRY(withValuesWorkedOut(argument, names));
    for (QString& value : launch.symbols)
        value = WD_TRY(withValuesWorkedOut(value, names));
    return launch;
}

Result<BoundArguments> bindArguments(const DeviceBuild& built, const Signature& signature, const LaunchSpec& given,
                                     const QString& folder) {
    const LaunchSpec launch = WD_TRY(withValuesWorkedOut(given, built.namesFor(given)));
    if (!launch.capture.isEmpty()) {
        if (!launch.arguments.isEmpty() || !launch.symbols.isEmpty() || !launch.expected.isEmpty())
            return fail(ErrorKind::BadInput, "A captured launch has its own arguments, variables and expected results.",
                        "Leave out either those or the capture.");
        return bindCapture(WD_TRY(readCapture(QDir(folder).filePath(launch.capture))), signature, *built.build);
    }
    WD_TRY(checkArgumentCount(*built.build, WD_TRY(kernelToLaunch(*built.build, launch.kernel)), signature,
                              launch.arguments.size()));
    LaunchBinder binder(*built.build, signature, folder);
    for (const QString& text : launch.arguments)
        WD_TRY(binder.addParameter(text));
    for (const auto& [name, text] : launch.symbols.asKeyValueRange())
        WD_TRY(binder.addSymbol(name, text));
    BoundArguments bound = binder.finish();
    for (const auto& [number, path] : launch.expected.asKeyValueRange())
        bound.expected.append(WD_TRY(readExpectation(number, QDir(folder).filePath(path), bound.arguments)));
    return bound;
}

} // namespace warpdesk

#include "core/report/examine_reports.h"

#include "core/base/demangle.h"
#include "core/report/build_reports.h"
#include "core/report/run_reports.h"
#include "core/serial/json_values.h"

#include <QJsonArray>

namespace warpdesk {
namespace {

QJsonObject kernelDiffJson(const KernelDiff& diff) {
    QJsonObject figures;
    for (const FigureChange& change : diff.figures)
        figures.insert(change.name, QJsonObject{{"before", change.before}, {"after", change.after}});
    QJsonArray changes;
    for (const DiffRow& row : diff.rows)
        if (row.kind != DiffRow::Kind::Same)
            changes.append(QJsonObject{{"before", jsonOrNull(row.before)}, {"after", jsonOrNull(row.after)}});
    return {{"name", diff.name()},
            {"demangled", demangle(diff.name())},
            {"before", jsonOrNull(diff.before)},
            {"after", jsonOrNull(diff.after)},
            {"changed", !diff.isEmpty()},
            {"removed", diff.removed},
            {"added", diff.added},
            {"figures", figures},
            {"changes", changes}};
}

QString comparedName(const FileDiff& diff) {
    return diff.compared == ImageKind::Ptx ? "ptx" : "sass";
}

QJsonValue directiveJson(int value) {
    return value;
}

QJsonValue directiveJson(const Dim3& dim) {
    return extentsJson(dim);
}

QJsonObject imageKernelJson(const ImageKernel& kernel) {
    QJsonArray parameters;
    for (const Parameter& parameter : kernel.parameters)
        parameters.append(QJsonObject{{"name", parameter.name}, {"type", parameter.type}, {"size", parameter.size}});
    QJsonObject directives;
    forEachTuningField([&](const char* name, auto member) {
        if (const auto& value = kernel.directives.*member)
            directives.insert(name, directiveJson(*value));
    });
    QJsonObject object = kernelJson(kernel.name, kernel.resources);
    // A cubin does not count its spills.
    object.remove("spillStores");
    object.remove("spillLoads");
    object.insert("params", parameters);
    object.insert("directives", directives);
    return object;
}

QJsonArray loopsJson(const QList<ListedLoop>& loops) {
    QJsonArray listed;
    for (const ListedLoop& loop : loops) {
        QJsonObject mix;
        for (const MixGroup& group : loop.mix)
            mix.insert(group.title, group.count);
        listed.append(QJsonObject{{"file", loop.place ? QJsonValue(loop.place->file) : QJsonValue()},
                                  {"line", loop.place ? QJsonValue(loop.place->line) : QJsonValue()},
                                  {"depth", loop.depth},
                                  {"instructions", loop.instructions},
                                  {"main", loop.isMain},
                                  {"mix", mix}});
    }
    return listed;
}

QString loopsText(const QList<ListedLoop>& loops) {
    constexpr qsizetype kindsShown = 4;
    QString text = loops.isEmpty() ? "    No loops\n" : "";
    for (const ListedLoop& loop : loops) {
        QStringList kinds;
        for (const MixGroup& group : loop.mix.mid(0, kindsShown))
            kinds.append(fill("%1 %2", group.title, group.count));
        text += fill("%1%2%3: %4 (%5%6)\n", QString(2 + (2 * loop.depth), ' '), loop.isMain ? "Main loop" : "Loop",
                     loop.place ? " at " + shortPlace(loop.place->file, loop.place->line) : QString(),
                     counted(loop.instructions, "instruction"), kinds.join(", "),
                     loop.mix.size() > kindsShown ? ", …" : "");
    }
    return text;
}

QJsonObject listedImageJson(const ListedImage& listed) {
    const Image& image = listed.input.image;
    QJsonArray kernels;
    for (const ImageKernel& kernel : listed.kernels) {
        QJsonObject described = imageKernelJson(kernel);
        if (listed.loops.contains(kernel.name))
            described.insert("loops", loopsJson(listed.loops[kernel.name]));
        kernels.append(described);
    }
    QJsonObject object{{"kind", toString(image.kind)},
                       {"target", jsonOrNull(image.target)},
                       {"version", jsonOrNull(image.version)},
                       {"addressSize", image.addressSize},
                       {"kernels", kernels}};
    if (listed.sass)
        object.insert("sass", QString::fromUtf8(*listed.sass));
    return object;
}

QByteArray listedImageText(const ListedImage& listed) {
    const Image& image = listed.input.image;
    QString text = fill(image.kind == ImageKind::Ptx ? "PTX for %1, version %2, %3-bit, %4\n"
                                                     : "Cubin for %1, CUDA %2, %3-bit, %4\n",
                        jsonOrNull(image.target).toString("no target"), jsonOrNull(image.version).toString("unknown"),
                        image.addressSize, counted(listed.kernels.size(), "kernel"));
    for (const ImageKernel& kernel : listed.kernels) {
        QStringList types;
        for (const Parameter& parameter : kernel.parameters)
            types.append(parameter.type);
        text += fill("  %1(%2)\n", plainName(kernel.name), types.join(", "));
        if (!kernel.directives.isEmpty())
            text += fill("    %1\n", kernel.directives);
        if (const auto& used = kernel.resources)
            text += fill("    %1, %2 of stack, %3 shared\n", counted(used->registers, "register"),
                         byteSize(used->stackBytes), byteSize(used->sharedBytes));
        if (listed.loops.contains(kernel.name))
            text += loopsText(listed.loops[kernel.name]);
    }
    return text.toUtf8() + listed.sass.value_or(QByteArray());
}

QJsonObject cudafyJson(const CudafyModule& module) {
    QJsonArray sources;
    for (const CudafySource& source : module.sources)
        sources.append(QJsonObject{{"language", source.language}, {"text", QString::fromUtf8(source.text)}});
    return {{"name", module.name},
            {"sources", sources},
            {"functions", QJsonArray::fromStringList(module.functions)},
            {"constants", QJsonArray::fromStringList(module.constants)},
            {"types", QJsonArray::fromStringList(module.types)}};
}

} // namespace

QJsonObject fileDiffJson(const FileDiff& diff) {
    QJsonArray kernels;
    for (const KernelDiff& kernel : diff.kernels)
        kernels.append(kernelDiffJson(kernel));
    return {{"compared", comparedName(diff)}, {"changed", !diff.isSame()}, {"kernels", kernels}};
}

QByteArray fileDiffText(const FileDiff& diff) {
    if (diff.isSame())
        return fill("No change in the %1 or the figures of %2.\n", comparedName(diff).toUpper(),
                    counted(diff.kernels.size(), "kernel"))
            .toUtf8();
    QByteArray text;
    for (const KernelDiff& kernel : diff.kernels)
        text += toString(kernel).toUtf8();
    return text;
}

QJsonObject fileContentsJson(const FileContents& contents) {
    QJsonObject object;
    if (contents.cudafy)
        object.insert("cudafy", cudafyJson(*contents.cudafy));
    if (!contents.remarks.ok())
        return object;
    QJsonArray modules;
    for (const ListedImage& image : contents.images)
        modules.append(listedImageJson(image));
    object.insert("modules", modules);
    return object;
}

QByteArray fileContentsText(const FileContents& contents) {
    QByteArray text;
    if (const auto& module = contents.cudafy)
        text = fill("CUDAfy module with %1\n  Functions: %2\n  Constants: %3\n  Types: %4\n",
                    counted(module->sources.size(), "source"), module->functions.join(", "),
                    module->constants.join(", "), module->types.join(", "))
                   .toUtf8();
    for (const ListedImage& image : contents.images)
        text += listedImageText(image);
    return text;
}

} // namespace warpdesk

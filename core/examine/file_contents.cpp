#include "core/examine/file_contents.h"

#include "core/base/demangle.h"
#include "core/build/request/file_kind.h"
#include "core/inspect/sass/sass_cache.h"
#include "core/inspect/sass/sass_flow.h"
#include "core/inspect/sass/sass_text.h"

namespace warpdesk {
namespace {

Result<QList<ListedImage>> listImagesOf(const FileToBuild& file, MachineSurvey& survey, Pipeline& pipeline,
                                        Remarks& remarks) {
    const DeviceCode code = WD_TRY(deviceCodeOfFile(file, survey, pipeline, remarks, file.options.architectures));
    remarks.warnOfLeftOut(code.leftOut, file.path);
    if (kindOfFile(file.path) == FileKind::Binary && code.images.isEmpty())
        return fail(ErrorKind::BadInput, fill("%1 has no image for that architecture.", file.path),
                    "Leave out the architecture to see what it has.");
    QList<ListedImage> listed;
    for (const InputImage& input : code.images) {
        if (survey.stop().stop_requested())
            return stopped();
        listed.append({input, WD_TRY(kernelsOf(input.image.kind, WD_TRY(input.extract())))});
    }
    return listed;
}

/// Keeps only the wanted kernel and the images that have it, and returns its mangled name.
Result<QString> narrowToKernel(QList<ListedImage>& images, const QString& wanted) {
    QStringList names;
    for (const ListedImage& image : std::as_const(images))
        for (const ImageKernel& kernel : image.kernels)
            names.append(kernel.name);
    names.removeDuplicates();
    const QString name = WD_TRY(findKernel(names, wanted));
    for (ListedImage& image : images)
        image.kernels.removeIf([&](const ImageKernel& kernel) { return kernel.name != name; });
    images.removeIf([](const ListedImage& image) { return image.kernels.isEmpty(); });
    return name;
}

/// A loop is placed in the file that was named if it was inlined there, else where it is written.
QList<ListedLoop> listLoops(const SassFunction& function, const QString& path) {
    QList<ListedLoop> listed;
    for (const Loop& loop : loopsOf(flowOf(function))) {
        const QList<SourceLine>& origin = function.lines[loop.backBranch].origin;
        listed.append(
            {origin.isEmpty() ? std::nullopt : std::optional(firstOwnLine(origin, {path}).value_or(origin.first())),
             loop.depth, static_cast<int>(loop.lines.size()), loop.isMain, instructionMix(bodyOf(loop, function))});
    }
    return listed;
}

Result<> fillFileContents(const FileContentsRequest& request, MachineSurvey& survey, Pipeline& pipeline,
                          FileContents& contents) {
    const FileToBuild& file = request.file;
    QList<ListedImage> images = WD_TRY(listImagesOf(file, survey, pipeline, contents.remarks));
    if (!contents.remarks.ok())
        return {};
    const QString only = request.kernel.isEmpty() ? QString() : WD_TRY(narrowToKernel(images, request.kernel));
    const auto isMachineCode = [](const ListedImage& image) { return image.input.image.kind == ImageKind::Cubin; };
    const bool disassembles = request.wantsSass || request.wantsLoops;
    if (disassembles && std::ranges::none_of(images, isMachineCode))
        return fail(ErrorKind::BadInput, "There is no cubin to disassemble.", "For PTX, compile it to SASS.");
    if (kindOfFile(file.path) == FileKind::Cudafy)
        contents.cudafy = WD_TRY(readCudafy(file.path));

    for (const ListedImage& image : std::as_const(images)) {
        contents.images.append(image);
        if (!disassembles || !isMachineCode(image))
            continue;
        const QByteArray cubin = WD_TRY(image.input.extract());
        const Disassembly code =
            WD_TRY(sassOf(cubin, only, survey.tools(), file.options.limits(survey.stop()), contents.remarks.log));
        if (request.wantsSass)
            contents.images.last().sass = renderSass(code);
        if (request.wantsLoops)
            for (const SassFunction& function : code.functions)
                contents.images.last().loops.insert(function.name, listLoops(function, file.path));
    }
    return {};
}

} // namespace

FileContents inspectFile(const FileContentsRequest& request, MachineSurvey& survey, Pipeline& pipeline) {
    FileContents contents;
    if (const Result<> filled = fillFileContents(request, survey, pipeline, contents); !filled)
        contents.remarks.fail(filled.error());
    return contents;
}

} // namespace warpdesk

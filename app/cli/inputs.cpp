#include "app/cli/inputs.h"

#include "core/base/files.h"
#include "core/inspect/cudafy.h"

#include <QFileInfo>

namespace warpdesk::cli {
namespace {

InputImage inMemory(const Image& image, const QByteArray& bytes) {
    return {image, [bytes] { return Result<QByteArray>(bytes); }};
}

InputImage ptxImage(const ptx::Module& module, bool hadByteOrderMark = false) {
    return inMemory(imageOf(module, hadByteOrderMark), module.text);
}

Result<InputImage> cubinImage(const QByteArray& bytes) {
    return inMemory(WD_TRY(readCubin(bytes)).image, bytes);
}

Result<QList<InputImage>> imagesOfPtx(const QString& path) {
    const TextFile file = WD_TRY(readTextFile(path));
    const ptx::Module module = ptx::parse(file.text);
    if (!module.header.exists() && module.functions.empty())
        return fail(ErrorKind::BadInput, fill("%1 is not PTX: it has no header and no function.", path),
                    "Name a PTX file, a binary with device code, or a .cu file.");
    if (module.endsInsideBlock)
        return fail(ErrorKind::BadInput, fill("%1 ends inside a { } block.", path),
                    "It may be cut short: copy or build it again.");
    return QList{ptxImage(module, file.encoding.has_value())};
}

Result<QList<InputImage>> imagesOfBinary(const QString& path, const QString& cuobjdump, const RunLimits& limits) {
    QList<InputImage> images;
    for (const BinaryImage& image : WD_TRY(listImages(path, cuobjdump, limits)))
        images.append({image.image, [=] { return extractImage(path, image, cuobjdump, limits); }});
    return images;
}

Result<QList<InputImage>> imagesOfCudafy(const QString& path) {
    const CudafyModule module = WD_TRY(readCudafy(path));
    QList<InputImage> images;
    for (const CudafyCode& code : module.ptx)
        images.append(ptxImage(ptx::parse(code.bytes)));
    for (const CudafyCode& code : module.binaries)
        images.append(WD_TRY(cubinImage(code.bytes)));
    return images;
}

Result<QList<InputImage>> imagesOfSource(const QString& path, const Arguments& arguments, Machine& machine,
                                         Outcome& outcome) {
    QList<InputImage> images;
    for (const Build& build : machine.build({path}, arguments)) {
        outcome.take(build);
        if (!build.cubin.isEmpty())
            images.append(WD_TRY(cubinImage(build.cubin)));
        // The PTX of a linked build is not the whole of its code.
        if (build.module && !build.joined)
            images.append(ptxImage(*build.module));
    }
    return images;
}

} // namespace

Result<QList<InputImage>> imagesOfInput(const QString& path, const Arguments& arguments, Machine& machine,
                                        Outcome& outcome) {
    switch (kindOfFile(path)) {
    case FileKind::Ptx:
        return arguments.build.linkedFiles.isEmpty() ? imagesOfPtx(path)
                                                     : imagesOfSource(path, arguments, machine, outcome);
    case FileKind::Cudafy: return imagesOfCudafy(path);
    case FileKind::Source: return imagesOfSource(path, arguments, machine, outcome);
    case FileKind::Binary: break;
    }
    return imagesOfBinary(path, machine.tools().cuobjdump, arguments.build.limits(machine.context().stop));
}

bool isListed(const Image& image, const Arguments& arguments) {
    const QList<Architecture>& listed = arguments.build.architectures;
    return listed.isEmpty() || (image.target && listed.contains(*image.target));
}

} // namespace warpdesk::cli

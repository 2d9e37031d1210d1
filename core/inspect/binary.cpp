#include "core/inspect/binary.h"

#include "core/base/files.h"
#include "core/base/scratch_folder.h"
#include "core/ptx/tuner.h"
#include "core/toolchain/toolchain.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QtEndian>

#include <elf.h>

namespace warpdesk {
namespace {

constexpr QByteArrayView fatbinMagic = "\x50\xed\x55\xba";

Result<QByteArray> firstBytes(const QString& path) {
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return fail(ErrorKind::BadInput, fill("%1 cannot be read as a file.", path), "Check its path and permissions.");
    return file.read(sizeof(Elf64_Ehdr)).leftJustified(sizeof(Elf64_Ehdr), '\0');
}

/// The least size that the file's own header promises. cuobjdump takes a cut file for one without device code.
quint64 promisedSize(const QByteArray& head) {
    if (head.startsWith(fatbinMagic))
        return qFromLittleEndian<quint16>(head.constData() + 6) + qFromLittleEndian<quint64>(head.constData() + 8);
    if (!head.startsWith(ELFMAG) || head[EI_CLASS] != ELFCLASS64)
        return 0;
    const auto header = qFromUnaligned<Elf64_Ehdr>(head.constData());
    return std::max<quint64>(sizeof header, header.e_shoff + (quint64{header.e_shnum} * header.e_shentsize));
}

/// A host file or a fat binary, opened through cuobjdump.
class Container {
public:
    static Result<Container> open(const QString& path, const QString& cuobjdump, const RunLimits& limits) {
        const QByteArray head = WD_TRY(firstBytes(path));
        const QFileInfo file(path);
        if (!isDeviceBinary(path))
            return fail(ErrorKind::BadInput,
                        fill("%1 is not a cubin, a fat binary, an ELF file or an archive.", file.fileName()));
        if (promisedSize(head) > static_cast<quint64>(file.size()))
            return fail(ErrorKind::BadInput,
                        fill("%1 is truncated: it has %2 bytes, and its header speaks of %3.", file.fileName(),
                             file.size(), promisedSize(head)),
                        "Copy or build it again.");
        if (cuobjdump.isEmpty())
            return tl::unexpected(missingTool("cuobjdump"));
        ScratchFolder scratch = WD_TRY(ScratchFolder::create());
        // cuobjdump names its output after its input, and reads a leading "-" as an option.
        WD_TRY(scratch.link("input", file.absoluteFilePath()));
        return Container{file.fileName(), cuobjdump, limits, std::move(scratch)};
    }

    [[nodiscard]] Result<QList<BinaryImage>> list() const {
        static const QRegularExpression entry(
            R"(Fatbin (elf|ptx) code:\n=+\narch = (\w+)\ncode version = \[(\d+),(\d+)\](?:\n.+)*?\ncompile_size = (\d+))");
        QList<BinaryImage> images;
        int cubins = 0;
        int texts = 0;
        for (const QRegularExpressionMatch& match : entry.globalMatch(WD_TRY(dump({})))) {
            const bool isPtx = match.captured(1) == "ptx";
            const Version isa(match.captured(3).toInt(), match.captured(4).toInt());
            images.append({{isPtx ? ImageKind::Ptx : ImageKind::Cubin, Architecture::parse(match.captured(2)),
                            isPtx ? std::optional(isa) : std::nullopt, match.captured(5).toInt()},
                           isPtx ? ++texts : ++cubins});
        }
        if (images.isEmpty())
            return noDeviceCode();
        return images;
    }

    /// Unpacks the images of one kind that have these numbers, or all of them. Gives the file names of all, in order.
    [[nodiscard]] Result<QStringList> unpack(ImageKind kind, const QList<int>& numbers) const {
        static const QRegularExpression line(R"((?:ELF|PTX) file +\d+: ([^/\n]+)\n)");
        const QString option = kind == ImageKind::Ptx ? "ptx" : "elf";
        QStringList files;
        for (const QRegularExpressionMatch& match : line.globalMatch(WD_TRY(dump({"-l" + option}))))
            files.append(match.captured(1));
        QStringList wanted;
        for (const int number : numbers) {
            if (number > files.size())
                return fail(ErrorKind::BadInput, fill("%1 has no %2 number %3.", name, kind, number),
                            "If the file has changed, open it again.");
            wanted.append(files[number - 1]);
        }
        WD_TRY(dump({"-x" + option + '=' + (wanted.isEmpty() ? "all" : wanted.join(','))}));
        return files;
    }

    [[nodiscard]] Result<QByteArray> read(const QStringList& files, int number) const {
        const QString file = files.value(number - 1);
        // Images with line information are named after their source, and the last of a name overwrites the others.
        if (files.lastIndexOf(file) != number - 1)
            return fail(ErrorKind::BadInput,
                        fill("%1 has several images named %2, and cuobjdump gives only the last.", name, file),
                        "Open the object files that it was made from.");
        return readFile(scratch.filePath(file));
    }

    QString name;
    QString cuobjdump;
    RunLimits limits;
    ScratchFolder scratch;

private:
    [[nodiscard]] tl::unexpected<Error> noDeviceCode() const {
        return fail(ErrorKind::BadInput, fill("%1 holds no cubin and no PTX.", name),
                    "Open a file that nvcc built; a program's kernels may be in one of its libraries.");
    }

    [[nodiscard]] Result<QString> dump(const QStringList& options) const {
        const ProcessResult result = WD_TRY(
            run({cuobjdump, QStringList{"-all"} + options + QStringList{"input"}, scratch.path(), {{"TMPDIR", "."}}},
                limits));
        if (result.exitCode == 0)
            return toString(result.output);
        if (result.errors.contains("does not contain device code"))
            return noDeviceCode();
        return fail(ErrorKind::BadInput,
                    fill("cuobjdump cannot read %1: %2.", name, toString(result.errors).section(':', 1).simplified()),
                    "The file is damaged, or was made by a CUDA release that this cuobjdump does not know.");
    }
};

} // namespace

bool isDeviceBinary(const QString& path) {
    const QByteArray head = firstBytes(path).value_or(QByteArray());
    return head.startsWith(ELFMAG) || head.startsWith(fatbinMagic) || head.startsWith("!<arch>\n");
}

Result<QList<BinaryImage>> listImages(const QString& path, const QString& cuobjdump, const RunLimits& limits) {
    if (isCubin(WD_TRY(firstBytes(path))))
        return QList<BinaryImage>{{WD_TRY(readFile(path).and_then(readCubin)).image}};
    const Container container = WD_TRY(Container::open(path, cuobjdump, limits));
    QList<BinaryImage> images = WD_TRY(container.list());

    // Only a cubin itself names its release. A library has thousands, so the last of each target speaks for the rest.
    QMap<std::optional<Architecture>, int> samples;
    for (const BinaryImage& entry : std::as_const(images))
        if (entry.image.kind == ImageKind::Cubin)
            samples.insert(entry.image.target, entry.number);
    if (samples.isEmpty())
        return images;
    const auto files = WD_TRY(container.unpack(ImageKind::Cubin, samples.values()));
    for (const auto& [target, number] : samples.asKeyValueRange()) {
        const Cubin sample = WD_TRY(container.read(files, number).and_then(readCubin));
        for (BinaryImage& entry : images)
            if (entry.image.kind == ImageKind::Cubin && entry.image.target == target)
                entry.image.version = sample.image.version;
    }
    return images;
}

Result<QByteArray> extractImage(const QString& path, const BinaryImage& image, const QString& cuobjdump,
                                const RunLimits& limits) {
    if (image.number == 0)
        return readFile(path);
    const Container container = WD_TRY(Container::open(path, cuobjdump, limits));
    return container.read(WD_TRY(container.unpack(image.image.kind, {image.number})), image.number);
}

Result<QList<ImageKernel>> kernelsOf(ImageKind kind, const QByteArray& bytes) {
    if (kind == ImageKind::Cubin)
        return WD_TRY(readCubin(bytes)).kernels;
    const ptx::Module module = ptx::parse(bytes);
    QList<ImageKernel> kernels;
    for (const ptx::Function* entry : module.entries())
        kernels.append({module.string(entry->name), ptx::parametersOf(module, *entry), ptx::ownTuning(module, *entry)});
    return kernels;
}

Result<QList<ImageContents>> readAllImages(const QString& path, const QString& cuobjdump, const RunLimits& limits) {
    if (isCubin(WD_TRY(firstBytes(path)))) {
        const Cubin cubin = WD_TRY(readFile(path).and_then(readCubin));
        return QList<ImageContents>{{cubin.image, cubin.kernels}};
    }
    const Container container = WD_TRY(Container::open(path, cuobjdump, limits));
    QMap<ImageKind, QStringList> files;
    QList<ImageContents> contents;
    for (auto [image, number] : WD_TRY(container.list())) {
        if (limits.stop.stop_requested())
            return stopped();
        if (!files.contains(image.kind))
            files.insert(image.kind, WD_TRY(container.unpack(image.kind, {})));
        const QByteArray bytes = WD_TRY(container.read(files[image.kind], number));
        if (image.kind == ImageKind::Ptx) {
            contents.append({image, WD_TRY(kernelsOf(image.kind, bytes))});
        } else {
            const Cubin cubin = WD_TRY(readCubin(bytes));
            image.version = cubin.image.version;
            contents.append({image, cubin.kernels});
        }
    }
    return contents;
}

} // namespace warpdesk

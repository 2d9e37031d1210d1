#include "core/device/load_verdict.h"

#include "core/arch/catalog.h"
#include "core/arch/ptx_isa.h"
#include "core/ptx/clean_text.h"
#include "core/ptx/header.h"

#include <algorithm>
#include <list>

namespace warpdesk {
namespace {

/// The last driver branch for a GPU that NVIDIA has retired.
std::optional<int> lastDriverBranch(Architecture gpu) {
    if (gpu.number >= 75)
        return std::nullopt;
    return gpu.number >= 50 ? 580 : gpu.number >= 30 ? 470 : gpu.number >= 20 ? 390 : 340;
}

QString nameOf(const Image& image) {
    return image.kind == ImageKind::Cubin ? fill("the %1 cubin", *image.target)
                                          : fill("PTX %1 for %2", image.version.value_or(Version()), *image.target);
}

/// The lowest driver that takes the image at all, or why none does.
tl::expected<Version, QString> driverFor(const Image& image) {
    if (image.addressSize == 32)
        return tl::unexpected(QString("It is 32-bit code, which current drivers do not load."));
    if (image.kind == ImageKind::Cubin) {
        // Minor-version compatibility: any driver of the same major release loads a cubin, from CUDA 11 on.
        const Version cuda = image.version.value_or(Version());
        const auto isa = newestIsaOfCuda(cuda.majorPart() >= 11 ? Version(cuda.majorPart(), 0) : cuda);
        return isa ? isa->minDriver.value_or(Version()) : Version();
    }
    const Version version = image.version.value_or(Version());
    const auto isa = findPtxIsa(version);
    if (!isa || (!isa->minDriver && version > Version(2, 0)))
        return tl::unexpected(fill("No driver that Warpdesk knows takes PTX %1.", version));
    if (const auto first = factsOf(*image.target).minPtx; version < first)
        return tl::unexpected(
            fill("PTX %1 does not have the target %2, which came with PTX %3.", version, *image.target, *first));
    return isa->minDriver.value_or(Version());
}

QString noImageReason(const QList<Image>& images, Architecture gpu) {
    QStringList held;
    for (const Image& image : images) {
        if (!image.defect.isEmpty())
            return image.defect;
        if (image.target)
            held.append(fill("%1 %2", *image.target, image.kind == ImageKind::Ptx ? "PTX" : "cubin"));
    }
    held.removeDuplicates();
    return fill(
        "Nothing in it runs on %1: it holds %2. A cubin runs on its own generation from its target up, PTX on its "
        "target and all later GPUs, and an \"a\" target on one GPU only.",
        gpu, held.isEmpty() ? "no device code" : held.join(", "));
}

} // namespace

QString toString(ImageKind kind) {
    return kind == ImageKind::Cubin ? "cubin" : "ptx";
}

Image imageOf(const ptx::Module& module, bool hadByteOrderMark) {
    const ptx::Header& header = module.header;
    Image image{ImageKind::Ptx, header.target, header.version, addressSize(header.platform())};
    if (!header.target || !header.version)
        image.defect = "The PTX has no valid .version and .target.";
    else if (header.isRepeated)
        image.defect = "The PTX has two headers, as if two files were joined.";
    else if (module.endsInsideBlock)
        image.defect = "The PTX ends inside a block: the file is cut short.";
    else if (hadByteOrderMark)
        image.defect = "The file starts with a byte order mark, which the driver refuses.";
    else if (!ptx::isAscii(module.text))
        image.defect = "The PTX holds text that is not ASCII, which the driver refuses even in a comment.";
    return image;
}

LoadVerdict judgeLoad(const QList<Image>& images, Architecture gpu, const Version& driver) {
    gpu = gpu.baseline();
    std::list<Image> fitting(images.begin(), images.end());
    fitting.remove_if([&](const Image& image) {
        return !image.defect.isEmpty() || !image.target ||
               !(image.kind == ImageKind::Cubin ? cubinRunsOn : ptxRunsOn)(*image.target, gpu);
    });
    // As the driver chooses: machine code first, then the closest target.
    fitting.sort(
        [](const Image& a, const Image& b) { return std::tie(a.kind, a.target) > std::tie(b.kind, b.target); });

    const Version firstForGpu = factsOf(gpu).minDriver.value_or(Version());
    const auto lastBranch = lastDriverBranch(gpu);
    const auto isRetiredBy = [&](const Version& version) { return lastBranch && version.majorPart() > *lastBranch; };
    LoadVerdict verdict;
    QString obstacle;
    for (const Image& image : std::as_const(fitting)) {
        const auto needed = driverFor(image);
        if (needed && !isRetiredBy(*needed)) {
            const Version lowest = std::max(*needed, firstForGpu);
            verdict.minimumDriver = std::min(verdict.minimumDriver.value_or(lowest), lowest);
        }
        if (needed && isDriverAtLeast(driver, *needed))
            verdict.via = verdict.via.value_or(image);
        else if (obstacle.isEmpty())
            obstacle = needed ? fill("Driver %1 is too old for %2, which needs driver %3 or later.", driver,
                                     nameOf(image), *needed)
                              : needed.error();
    }

    if (!isDriverAtLeast(driver, firstForGpu))
        return {{},
                fill("Driver %1 does not know %2, which needs driver %3 or later.", driver, gpu, firstForGpu),
                verdict.minimumDriver};
    if (isRetiredBy(driver))
        return {{},
                fill("Driver %1 no longer supports %2; the last branch that does is %3.", driver, gpu, *lastBranch),
                verdict.minimumDriver};
    if (verdict.via)
        verdict.reason = fill(verdict.via->kind == ImageKind::Cubin
                                  ? "It loads %1."
                                  : "The driver compiles %1, provided that its instructions are valid.",
                              nameOf(*verdict.via));
    else
        verdict.reason = fitting.empty() ? noImageReason(images, gpu) : obstacle;
    return verdict;
}

} // namespace warpdesk

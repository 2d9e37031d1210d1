#pragma once

#include "app/cli/machine.h"
#include "app/cli/outcome.h"
#include "core/inspect/binary.h"
#include "core/inspect/sass_cache.h"
#include "core/workflow/file_kind.h"

/// Files that `inspect`, `compat` and `diff` take at whichever stage fits them.
namespace warpdesk::cli {

/// One piece of device code from any kind of file.
struct InputImage {
    Image image;
    std::function<Result<QByteArray>()> extract;
};

/// The images of a binary or a CUDAfy module, a PTX file as it is saved, or the cubins and PTX that source code
/// builds to. A build's findings go to `outcome`. The result refers to `machine`.
[[nodiscard]] Result<QList<InputImage>> imagesOfInput(const QString& path, const Arguments& arguments, Machine& machine,
                                                      Outcome& outcome);

/// Whether `--arch` lists the image's target, or lists nothing.
[[nodiscard]] bool isListed(const Image& image, const Arguments& arguments);

} // namespace warpdesk::cli

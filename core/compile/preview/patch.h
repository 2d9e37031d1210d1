#pragma once

#include "core/base/result.h"

#include <functional>
#include <optional>

namespace warpdesk::preview {

/// An edit to one of the files in a preprocessed text.
struct FileEdit {
    std::function<bool(const QString& compilersPath)> isEditedFile;
    bool isSource = false; ///< It is no header, so nothing follows it.
    QByteArray before;
    QByteArray after;
};

/// Runs the preprocessor, as for the whole, on a text that includes nothing.
using PreprocessAlone = std::function<Result<QByteArray>(const QByteArray& text)>;

/// What `gcc -E -dD` would now give, without reading the other files again: the edited one is preprocessed with the
/// macros that they defined, and their text is put back around it. Nothing if the edit could change their text.
[[nodiscard]] Result<std::optional<QByteArray>> patched(const QByteArray& preprocessed, const FileEdit& edit,
                                                        const PreprocessAlone& preprocess);

} // namespace warpdesk::preview

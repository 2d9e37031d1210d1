#pragma once

#include "core/compile/preview/slice.h"

#include <QStringList>

#include <functional>

namespace warpdesk::preview {

/// What is known of the user's work. Any of it may be empty.
struct KernelHints {
    std::function<bool(const QString& compilersPath)> isEditedFile;
    std::function<bool(const QString& compilersPath)> isUsersFile;
    int line = 0;
    QString selected;  ///< A kernel's demangled name.
    QStringList built; ///< Those of nvcc's last build.
};

/// The slices to try for the kernel being edited, the best first. That is the kernel at the line; else the selected
/// one or the first that uses the code there; else the selected one or the first that has an instance.
[[nodiscard]] std::vector<SliceRoots> slicesToTry(const Outline& outline, const KernelHints& hints);

} // namespace warpdesk::preview

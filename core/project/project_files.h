#pragma once

#include <QStringList>

#include <stop_token>

namespace warpdesk {

/// The nearest folder above `file` that is under version control; failing that the topmost one with a CMakeLists.txt,
/// setup.py, pyproject.toml or Makefile. Empty if there is none. Never a shared folder.
[[nodiscard]] QString projectAround(const QString& file);

/// Whether it is the home folder, the temporary one, or a parent of either: a place for many unrelated projects.
[[nodiscard]] bool isSharedFolder(const QString& folder);

/// Whether a listing leaves the folder out: a hidden one, a build tree, a Python environment or a cache.
[[nodiscard]] bool isSkippedFolder(const QString& folder);

struct ProjectFiles {
    QStringList paths;      ///< Relative to the folder. Shallow ones come first.
    bool isComplete = true; ///< False if the listing was stopped or reached its limit.
};

constexpr qsizetype maxProjectFiles = 200'000;

/// Leaves out skipped folders. A link to a folder is not followed.
[[nodiscard]] ProjectFiles listProjectFiles(const QString& folder, const std::stop_token& stop = {},
                                            qsizetype limit = maxProjectFiles);

/// How many steps up and down lead from one absolute folder to the other.
[[nodiscard]] qsizetype folderDistance(const QString& from, const QString& to);

} // namespace warpdesk

#pragma once

#include <QStringList>

#include <stop_token>

namespace warpdesk {

/// The nearest folder above `file` that is under version control; failing that the topmost one with a CMakeLists.txt,
/// setup.py, pyproject.toml or Makefile. Empty if there is none. Never a shared folder.
[[nodiscard]] QString projectAround(const QString& file);

/// Where to look for the files that belong with `file`: `chosen`, else the project around it, else its own folder.
/// Empty in place of a shared folder that the user did not choose.
[[nodiscard]] QString folderToSearch(const QString& file, const QString& chosen);

/// The folder of `file` and its parents, nearest first, up to the first shared one and without it.
[[nodiscard]] QStringList ownFoldersAbove(const QString& file);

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

/// `path` as a program that runs in `folder` finds it. Links are followed only where a ".." depends on them.
[[nodiscard]] QString absolutePathIn(const QString& folder, const QString& path);

[[nodiscard]] QString folderOf(const QString& absolutePath);

/// Sorts absolute paths by how far their folders are from that of `file`. Equally near ones keep their order.
void sortByNearness(QStringList& paths, const QString& file);

/// How many steps up and down lead from one absolute folder to the other.
[[nodiscard]] qsizetype folderDistance(const QString& from, const QString& to);

} // namespace warpdesk

#pragma once

#include "core/base/result.h"

#include <QProcessEnvironment>
#include <QStringList>

namespace warpdesk {

/// Where a Python keeps its packages and headers, as its files tell. The interpreter is never started.
struct PythonEnvironment {
    QString prefix;
    QStringList packageFolders; ///< In the order of sys.path.
    QString includeFolder;      ///< The one with Python.h; empty where that is not installed.

    /// The first of `packageFolders` that has `relative`, with that appended; or empty.
    [[nodiscard]] QString find(const QString& relative) const;
};

/// `python` is an interpreter's path or name, or an environment's folder. Empty: the active virtual or conda
/// environment, else python3 on PATH. pyenv's shim is resolved as it would be when run beside `file`.
[[nodiscard]] Result<PythonEnvironment> findPython(const QString& python, const QProcessEnvironment& variables,
                                                   const QString& file);

} // namespace warpdesk

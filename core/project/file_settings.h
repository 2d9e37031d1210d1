#pragma once

#include "core/base/diagnostic.h"
#include "core/project/database.h"
#include "core/project/setting.h"

namespace warpdesk {

/// How a database builds one file.
struct FileSettings {
    QString database;
    QString source;          ///< What to compile: the file itself, or for a header the source that includes it.
    bool isHeader = false;   ///< Whether `source` is another file.
    QList<Setting> settings; ///< In the order of the command.
    QStringList watched;     ///< The database's files and the options files. A change to one may change all this.
    Diagnostics notes;       ///< What was left out or read differently, and why.

    [[nodiscard]] QStringList values(Setting::Kind kind) const;
    bool operator==(const FileSettings&) const = default;
};

/// Empty if the database neither compiles `file` nor has a CUDA source that includes it. Includes are read from disk.
[[nodiscard]] Result<std::optional<FileSettings>> settingsOf(const QString& file, const Database& database,
                                                             const std::stop_token& stop = {});

/// Those from the first of `findDatabases(file)` that knows the file. A database that cannot be read is an Error only
/// if no other one does.
[[nodiscard]] Result<std::optional<FileSettings>> findSettings(const QString& file, const std::stop_token& stop = {});

} // namespace warpdesk

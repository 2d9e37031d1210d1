#pragma once

#include "core/base/diagnostic.h"
#include "core/project/database.h"

namespace warpdesk {

/// One thing that a database says about how a source is compiled.
struct Setting {
    enum class Kind {
        Macro,        ///< "NAME" or "NAME=VALUE".
        Folder,       ///< An absolute path, for -I.
        SystemFolder, ///< The same for -isystem.
        Standard,     ///< "20".
        Target,       ///< "sm_90a", "native", "all" or "all-major".
        Flag,         ///< One word in nvcc's spelling, such as "-maxrregcount=64".
        GuardedFlag,  ///< The same, but it could start a program or write a file, so it needs the user's consent.
    };

    Kind kind = Kind::Flag;
    QString value;
    QString origin; ///< The path of the database, or of the options file that spelled it.

    bool operator==(const Setting&) const = default;
};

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

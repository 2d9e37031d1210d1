#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <stop_token>

/// A database is a build system's list of how it compiles each source: a compile_commands.json or a build.ninja.
/// Nothing in one is ever run.
namespace warpdesk {

struct DatabaseEntry {
    QString file;          ///< Absolute.
    QString folder;        ///< Where the command runs.
    QString command;       ///< As a shell would get it. Empty where `arguments` are given.
    QStringList arguments; ///< The program and its arguments.
    QString output;        ///< Tells several entries for one file apart. May be empty.

    bool operator==(const DatabaseEntry&) const = default;
};

struct Database {
    QString path;
    QList<DatabaseEntry> entries;
    QStringList files; ///< `path`, and the files that a build.ninja includes.

    bool operator==(const Database&) const = default;
};

/// The databases that may know `file`, nearest first: those in its folder and its parents, and in their build folders.
/// Of equally near ones the newest comes first. A folder that has both kinds gives only its compile_commands.json.
[[nodiscard]] QStringList findDatabases(const QString& file);

/// The folders in which a new database for `file` would appear, to watch while there is none.
[[nodiscard]] QStringList databaseFolders(const QString& file);

/// `path` is a database, or a build folder that has one.
[[nodiscard]] Result<Database> readDatabase(const QString& path, const std::stop_token& stop = {});

} // namespace warpdesk

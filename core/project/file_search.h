#pragma once

#include "core/base/search.h"

#include <QMap>

#include <functional>
#include <stop_token>

namespace warpdesk {

struct LineMatch {
    int line = 0;  ///< From 1.
    QString text;  ///< The line without its indentation. Of a long one, the part around the match.
    int begin = 0; ///< Where the line's first match lies in `text`.
    int length = 0;

    bool operator==(const LineMatch&) const = default;
};

struct FileMatches {
    QString path; ///< Relative to the folder.
    QList<LineMatch> lines;
};

struct FileSearch {
    QString folder;
    Search search;
    QMap<QString, QByteArray> unsaved; ///< By fileIdentity(). It is searched in place of the file.
    qsizetype maxLines = 5000;
    qint64 maxFileBytes = qint64{16} << 20;
};

struct SearchSummary {
    qsizetype searchedFiles = 0;
    qsizetype skippedFiles = 0; ///< Too large or unreadable. Binary files are passed over, and not counted.
    bool isComplete = true;     ///< False if it was stopped, or reached the limit of lines or of files.
};

/// Searches the files that listProjectFiles gives, in the order of their paths. `onFile` gets each that has a match.
[[nodiscard]] Result<SearchSummary> searchFiles(const FileSearch& request,
                                                const std::function<void(const FileMatches&)>& onFile,
                                                const std::stop_token& stop = {});

} // namespace warpdesk

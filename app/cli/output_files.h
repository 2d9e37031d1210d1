#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace warpdesk::cli {

struct OutputFile {
    QString source; ///< The input that it was made from.
    QString target; ///< "sm_90" or "sm_75.x86"; empty for a file that holds all targets.
    QString ending;
    std::optional<QByteArray> bytes; ///< Empty after a failed build, which still holds its name.
};

/// Writes one output to `destination`, or several into that folder as <stem>.<target>.<ending>, and returns their
/// paths. No two share a path. If one would replace any of `inputs`, nothing is written.
[[nodiscard]] Result<QStringList> writeOutputs(const QList<OutputFile>& outputs, const QString& destination,
                                               const QStringList& inputs);

/// Refuses, before a long run is lost to it, a path that cannot be written or would replace an input.
[[nodiscard]] Result<> checkResultPaths(const QStringList& paths, const char* option, const QStringList& inputs);

} // namespace warpdesk::cli

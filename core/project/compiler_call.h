#pragma once

#include "core/project/compiler_flags.h"
#include "core/project/database.h"

namespace warpdesk {

/// The compiler's part of an entry's command, without launchers such as ccache and the commands around it.
struct CompilerCall {
    QString program;
    CompilerArguments arguments;
    bool isCuda = false;
    bool expands = false; ///< As for a ShellLine.
};

[[nodiscard]] Result<CompilerCall> compilerCallOf(const DatabaseEntry& entry, const QString& database);

} // namespace warpdesk

#pragma once

#include "core/base/diagnostic.h"
#include "core/project/known_flags.h"
#include "core/project/setting.h"

namespace warpdesk {

/// The words after a compiler's name.
struct CompilerArguments {
    QStringList words;
    Dialect dialect = Dialect::Nvcc;
    QString folder; ///< Relative paths count from it.
    QString origin; ///< The file that spells them.
    QString source; ///< The input among them, if there is one.
};

struct CompilerFlags {
    QList<Setting> settings;
    QStringList optionsFiles;
    Diagnostics notes;
};

/// Reads the options files that they name. A flag is left out without a note only if it cannot change device code.
[[nodiscard]] Result<CompilerFlags> readCompilerFlags(const CompilerArguments& arguments);

} // namespace warpdesk

#pragma once

#include "app/cli/machine.h"
#include "app/cli/outcome.h"

#include <QJsonArray>

namespace warpdesk::cli {

struct DatabaseInputs {
    Arguments arguments;
    QJsonArray report; ///< For the JSON: each input's settings, and where they are from.
};

/// Puts the settings of --compile-commands under each CUDA input's options, and a header's source in its place.
/// With `oneTarget`, only an entry's first target counts. Notes and the Log's entries go to `outcome`.
[[nodiscard]] Result<DatabaseInputs> withDatabase(const Arguments& given, bool oneTarget, Machine& machine,
                                                  Outcome& outcome);

/// A warning if --python names none. It is no error, as most files do not need one.
[[nodiscard]] Diagnostics checkPython(const Arguments& arguments);

} // namespace warpdesk::cli

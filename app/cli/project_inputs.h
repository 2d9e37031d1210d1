#pragma once

#include "app/cli/arguments.h"

#include <functional>

namespace warpdesk::cli {

/// Applies the command line's flags to arguments that hold a project's values.
using FlagReader = std::function<void(Arguments&)>;

/// Puts its source in the place of each project among the files, with the project's values under the flags.
/// Only a command that `launches` takes one of its launches.
[[nodiscard]] Result<Arguments> withProjects(const Arguments& given, bool launches, const FlagReader& readFlags);

} // namespace warpdesk::cli

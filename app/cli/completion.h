#pragma once

#include "app/cli/command_table.h"

/// Scripts with which a shell completes commands, options, their words and file names.
namespace warpdesk::cli {

[[nodiscard]] QString bashCompletion(const QList<Subcommand>& commands);
[[nodiscard]] QString zshCompletion(const QList<Subcommand>& commands);
[[nodiscard]] QString fishCompletion(const QList<Subcommand>& commands);

} // namespace warpdesk::cli

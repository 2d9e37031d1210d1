#pragma once

#include "app/cli/command_table.h"

namespace warpdesk::cli {

/// warpdesk-cli(1), in roff.
[[nodiscard]] QString manualPage(const QList<Subcommand>& commands);

} // namespace warpdesk::cli

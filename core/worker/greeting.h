#pragma once

#include "core/worker/remote_shell.h"

namespace warpdesk {

/// Logs in, starts the relay and makes sure that it is of this version. Its output is packets from then on, with a
/// beat after each `beatPause`.
[[nodiscard]] Result<std::unique_ptr<RemoteShell>> greetRelay(const Login& login, std::chrono::milliseconds beatPause);

} // namespace warpdesk

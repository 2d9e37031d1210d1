#pragma once

#include "core/worker/remote_shell.h"

namespace warpdesk {

/// How each of a copy's many reports of progress starts.
constexpr auto copyingStatus = "Copying the worker";

/// Copies `program` and its libraries to a folder of their own in `parentFolder` there, or else to where a remote
/// without a worker's path looks first. An earlier copy is replaced only once this one has been seen to start.
/// Returns the worker's path there.
[[nodiscard]] Result<QString> copyWorker(const QString& program, const Login& login, const QString& parentFolder = {});

} // namespace warpdesk

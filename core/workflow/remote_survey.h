#pragma once

#include "core/workflow/environment.h"

namespace warpdesk {

/// Connects, and looks for the driver and the devices there. The toolchain is left for the caller to fill in.
/// `workers` is this machine's pool.
[[nodiscard]] Result<Environment> surveyRemote(const Remote& remote, WorkerPool& workers, const std::stop_token& stop);

} // namespace warpdesk

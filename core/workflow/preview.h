#pragma once

#include "core/workflow/target_build.h"

namespace warpdesk {

/// Whether nvcc has the last word on the first target, and NVRTC could be sooner.
[[nodiscard]] bool wantsPreview(const PreparedRequest& prepared, const Environment& environment);

/// NVRTC's build of the first target, with any host code left out. Where that may have cost it a kernel, a note says
/// which. One that is left with no kernel fails.
[[nodiscard]] Build buildPreview(PreparedRequest prepared, const BuildContext& context);

} // namespace warpdesk

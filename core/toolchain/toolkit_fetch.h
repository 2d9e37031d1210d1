#pragma once

#include "core/base/job.h"
#include "core/toolchain/toolkit.h"

namespace warpdesk {

/// The oldest CUDA release that takes this PTX version and that NVIDIA has wheels of. Nothing for an unknown version.
[[nodiscard]] std::optional<Version> releaseThatTakes(const Version& ptx);

/// One release of the CUDA tools, to be installed from NVIDIA's wheels.
struct ToolkitFetch {
    Version release;
    QStringList wheels; ///< Their names.
    QString root;       ///< Where the toolkit will be.

    /// What the user is asked to agree to.
    [[nodiscard]] QString description() const;
};

/// `folder` is ToolSearch::fetchedFolder. Fails for a release that has no wheels.
[[nodiscard]] Result<ToolkitFetch> planToolkitFetch(const Version& release, const QString& folder);

/// Downloads with pip, and so with the user's settings for it. The root appears whole or not at all; one that is there
/// already is used as it is.
[[nodiscard]] Result<Toolkit> fetchToolkit(const ToolkitFetch& fetch, const std::stop_token& stop,
                                           const ProgressObserver& onProgress, Log& log);

} // namespace warpdesk

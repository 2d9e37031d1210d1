#pragma once

#include "core/launch/protocol/launch_call.h"

namespace warpdesk {

/// What `ncu` prints of a report, as CSV.
struct NcuPages {
    QByteArray raw;   ///< All metrics, with a row for each launch.
    QByteArray sass;  ///< The instructions of one launch.
    QByteArray lines; ///< The same under their source lines; may be empty.
    WD_FIELDS(raw, sass, lines)
};

/// Repeats a launch of the loaded kernel under Nsight Compute, on the worker's machine.
struct CountersCall {
    static constexpr const char* call = "count-launch";
    static constexpr const char* subject = "Nsight Compute";

    LaunchCall launch;
    WD_FIELDS(launch)

    struct Reply {
        NcuPages pages;
        QByteArray report; ///< The .ncu-rep file.
        WD_FIELDS(pages, report)
    };
};

} // namespace warpdesk

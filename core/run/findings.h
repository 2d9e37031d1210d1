#pragma once

#include "core/launch/protocol/launch_call.h"
#include "core/run/run_build.h"

/// What a worker reported, in terms of the user's files and lines.
namespace warpdesk {

/// A message starts with the kind of fault. The other place of a finding is named in it, and follows it as a note.
[[nodiscard]] Diagnostics placeFindings(const QList<Finding>& findings, const Build& build);

/// By file and line. An instruction with no line in the user's files is left out.
[[nodiscard]] QList<LineProfile> placeProfile(const QList<PtxLineCounters>& profile, const Build& build);
/// One entry for each line, in their order.
[[nodiscard]] QList<LineProfile> joinedByLine(const QList<LineProfile>& parts);

/// Why a launch failed on the device. Each assertion that the driver printed is an error at its own line.
[[nodiscard]] Diagnostics explainFailure(const LaunchReport& report, const DeviceBuild& built);

} // namespace warpdesk

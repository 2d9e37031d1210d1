#pragma once

#include "core/base/job.h"
#include "core/emulator/loaded_module.h"
#include "core/emulator/program/execution.h"
#include "core/emulator/program/footprint.h"
#include "core/launch/protocol/finding.h"
#include "core/launch/protocol/profile.h"

namespace warpdesk::emulator {

struct Outcome {
    QList<QByteArray> buffers; ///< From `emulate` alone: by parameter, and empty for a value.
    QByteArray output;
    QList<Finding> findings;
    QList<PtxLineCounters> profile;
    QList<CheckLimit> limits;
    Footprint footprint;
    bool isComplete = false; ///< False when a finding prevented the run or ended it early.
};

/// Runs the kernel across the cores, and then those that it launches. Whatever is wrong with the kernel, an instruction
/// that is not supported included, is a finding; an Error is a stop, a time-out, or a launch that does not fit the
/// kernel or the limits. Progress is reported from the calling thread.
[[nodiscard]] Result<Outcome> execute(LoadedModule& module, const Execution& execution, const RunLimits& limits);

} // namespace warpdesk::emulator

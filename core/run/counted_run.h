#pragma once

#include "core/inspect/sass/sass.h"
#include "core/run/run_build.h"

/// What a run counted, set against the machine code.
namespace warpdesk {

/// Repeats the run's launch under Nsight Compute, and gives the instructions the user's lines.
[[nodiscard]] Result<CountedLaunch> countLaunch(const Run& run, const LaunchCall& call, LaunchClient& client,
                                                const BuildContext& context, Log& log);

/// The code of the kernel that was launched, with the user's files in its origins. Empty without a cubin or nvdisasm.
[[nodiscard]] Disassembly sassOfRun(const Run& run, const BuildContext& context, Log& log);

/// The measured counts by source line, in the form of the emulator's. Those without a line are on line 0.
[[nodiscard]] QList<LineProfile> profileOf(const HardwareCounters& counters);

/// How often warps executed each line of a function.
struct Executions {
    QList<qint64> byLine;    ///< Empty if they are not known.
    bool isMeasured = false; ///< Otherwise they are estimated from the emulator's counts of the PTX.
};

/// `build` is the function's. A run of other code tells nothing.
[[nodiscard]] Executions executionsOf(const SassFunction& function, const Build& build, const Run& run);
/// The same for these lines of the build's PTX.
[[nodiscard]] Executions executionsOf(const QList<int>& ptxLines, const Build& build, const Run& run);

} // namespace warpdesk

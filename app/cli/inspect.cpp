#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "core/counters/ncu.h"
#include "core/report/examine_reports.h"
#include "core/report/tuning_reports.h"

namespace warpdesk::cli {
namespace {

struct InspectArguments : FileArguments {
    bool wantsSass = false;
    bool wantsLoops = false;
};

QList<FlagGroup> inspectFlags(InspectArguments& arguments) {
    return arguments.withBuildFlags(
        {switchFlag("--sass", "Disassemble the cubins; see --arch and --kernel", arguments.wantsSass),
         switchFlag("--loops", "List the loops of each kernel's SASS", arguments.wantsLoops)});
}

Result<> executeInspect(const InspectArguments& arguments, Machine& machine, Outcome& outcome) {
    if (isNcuReportPath(arguments.files.first())) {
        outcome.fields = {{"counters", QJsonArray()}};
        const NcuReport report = WD_TRY(readNcuReport(arguments.files.first(), arguments.build.kernel,
                                                      arguments.build.options.limits(machine.survey.stop())));
        outcome.diagnostics += report.notes;
        outcome.fields.insert("counters", countersJson(report.launches));
        outcome.text = countersText(report.launches);
        return {};
    }
    const Input input = WD_TRY(loadInputs(arguments, machine, outcome)).files.first();
    const FileContents contents =
        inspectFile({input.fileToBuild(), input.build.kernel, arguments.wantsSass, arguments.wantsLoops},
                    machine.survey, machine.pipeline);
    outcome.take(contents.remarks);
    outcome.fields = fileContentsJson(contents);
    outcome.text = fileContentsText(contents);
    return {};
}

} // namespace

Subcommand inspectCommand() {
    return makeCommand(
        {"inspect", "List the kernels of PTX, a binary or a CUDAfy module, or the counters of an .ncu-rep", 1},
        inspectFlags, executeInspect);
}

} // namespace warpdesk::cli

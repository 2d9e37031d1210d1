#include "core/sweep/sweep.h"

#include "app/cli/commands.h"
#include "app/cli/launch_arguments.h"
#include "app/cli/output_files.h"
#include "core/os/files.h"
#include "core/report/run_text.h"

#include <algorithm>

namespace warpdesk::cli {
namespace {

struct SweepArguments : LaunchArguments {
    SweepPlan plan;
    QString csv;
};

QList<FlagGroup> sweepFlags(SweepArguments& arguments) {
    const auto addAxis = [&arguments](const QString& text) -> Result<> {
        arguments.plan.axes.append(WD_TRY(parseAxis(text)));
        return {};
    };
    const QList<Flag> own{{"--vary", "NAME=V1,V2…",
                           "block, arch, maxnreg, minnctapersm, a macro or a template's parameter; repeatable",
                           addAxis},
                          {"--where", "CONDITION", "Try only the variants for which this holds; repeatable",
                           collect(arguments.plan.conditions, readText)},
                          {"--budget", "N", "Build at most so many variants, and search for the fastest",
                           store(arguments.plan.budget, readPositive)},
                          {"--csv", "PATH", "Write the trials as a table", store(arguments.csv, readText)}};
    return arguments.withLaunchFlags(own) << remoteFlagGroup(arguments.remotes, true);
}

QStringList trialRow(const Sweep& sweep, const Trial& trial, bool isBest, bool namesHost, bool hasWork) {
    QStringList row = trial.values.isEmpty() ? QStringList(sweep.axes.size(), "default") : trial.values;
    const auto faster = speedUpOf(sweep, trial);
    row << (trial.resources ? toString(trial.resources->registers) : "-")
        << (trial.resources ? byteSize(trial.resources->spillStores) : "-")
        << (trial.occupancy ? percentText(*trial.occupancy) : "-")
        << (trial.timing ? preciseDuration(trial.timing->kernel.median) : "-") << (faster ? factorText(*faster) : "-");
    if (hasWork)
        row << (trial.timing ? flopRateText(*trial.timing->flopsPerSecond()) : "-");
    if (namesHost)
        row << trial.ranOn;
    return row << (isBest
                       ? "best"
                       : toString(trial.status) + (trial.problem.isEmpty() ? "" : ": " + trial.problem.simplified()));
}

QByteArray sweepTable(const Sweep& sweep, bool namesHost, bool hasWork) {
    QStringList header;
    for (const SweepAxis& axis : sweep.axes)
        header << axis.name;
    header << "Registers" << "Spills" << "Occupancy" << "Time" << "Speed-up";
    if (hasWork)
        header << "Rate";
    if (namesHost)
        header << "Ran on";
    QList<QStringList> rows{header << "Result", trialRow(sweep, *sweep.baseline, false, namesHost, hasWork)};
    for (qsizetype index = 0; index < sweep.trials.size(); ++index)
        rows.append(trialRow(sweep, sweep.trials[index], index == sweep.best, namesHost, hasWork));
    return alignedTable(rows);
}

QString sweepVerdict(const Sweep& sweep, bool launches) {
    if (sweep.best)
        return bestTrialLine(sweep);
    return launches ? "No variant was timed, so none is best. The emulator only verifies."
                    : "The variants were only compiled. Give the kernel's arguments (--arg) to time them.";
}

Result<> executeSweep(const SweepArguments& arguments, Machine& machine, Outcome& outcome) {
    const LaunchInput input = WD_TRY(loadLaunch(arguments, machine, outcome));
    SweepPlan plan = arguments.plan;
    if (const SweepPlan& stored = input.storedSweep; plan.axes.isEmpty())
        plan = {stored.axes, stored.conditions + plan.conditions, plan.budget ? plan.budget : stored.budget};
    outcome.fields = toJson(Sweep());
    WD_TRY(countCombinations(plan));
    if (arguments.wantsAllDevices)
        return fail(ErrorKind::BadInput, "A sweep runs on one device.", "Name it, as in --device cuda:0.");
    if (!arguments.csv.isEmpty())
        WD_TRY(checkResultPaths({arguments.csv}, "--csv", input.protectedPaths()));
    SweepRequest request{WD_TRY(runRequestOf(input, arguments.device, machine)), plan};
    request.launches = !request.run.launch.arguments.isEmpty() || !request.run.launch.capture.isEmpty();
    const QList<BuildContext> contexts =
        contextsFor(languageOf(request.run.build.path), machine.survey, machine.pipeline);

    const Sweep sweep = runSweep(request, contexts);
    outcome.outlastsInterrupt = true;
    outcome.fields = toJson(sweep);
    outcome.take(sweep.diagnostics, sweep.log, sweep.failure);
    if (std::ranges::all_of(sweep.trials, [](const Trial& trial) { return trial.status == Trial::Status::Waiting; }))
        return {};
    outcome.text = sweepTable(sweep, contexts.size() > 1, !request.run.launch.flops.isEmpty());
    if (const QString extent = extentLine(sweep); !extent.isEmpty())
        outcome.addLine("%1", extent);
    if (sweep.best || !sweep.failure)
        outcome.addLine("%1", sweepVerdict(sweep, request.launches));
    return arguments.csv.isEmpty() ? Result<>() : writeFile(arguments.csv, toCsv(sweep));
}

} // namespace

Subcommand sweepCommand() {
    return makeCommand({.name = "sweep",
                        .summary = "Compile, verify and time a kernel's variants, and name the fastest",
                        .fileCount = 1,
                        .isAwaitedAtInterrupt = true},
                       sweepFlags, executeSweep);
}

} // namespace warpdesk::cli

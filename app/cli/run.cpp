#include "app/cli/commands.h"
#include "app/cli/launch_arguments.h"
#include "app/cli/output_files.h"
#include "app/cli/run_text.h"
#include "core/launch/data/npy.h"
#include "core/os/files.h"
#include "core/report/run_reports.h"
#include "core/report/tuning_reports.h"
#include "core/run/counted_run.h"

#include <QFileInfo>
#include <QJsonArray>

#include <algorithm>

namespace warpdesk::cli {
namespace {

struct RunArguments : LaunchArguments {
    QList<std::pair<QString, QString>> saves; ///< An argument and a path.
    bool isTimed = true;
    bool wantsProfile = false;
    bool wantsCounters = false;
    bool wantsAdvice = false;
    QString report;
};

QList<FlagGroup> runFlags(RunArguments& arguments) {
    const auto addSave = [&arguments](const QString& text) -> Result<> {
        arguments.saves.append(WD_TRY(readAssignment(text, "N=FILE.npy")));
        return {};
    };
    const QList<Flag> own{
        {"--save", "N=FILE.npy", "Write argument N as the kernel left it; repeatable", addSave},
        switchFlag("--no-timing", "Run the kernel once", arguments.isTimed, false),
        switchFlag("--profile", "Print the emulator's counts for each line, and its wasteful accesses",
                   arguments.wantsProfile),
        switchFlag("--counters", "Read the GPU's counters with Nsight Compute", arguments.wantsCounters),
        {"--report", "FILE.ncu-rep", "The same, and keep its report", store(arguments.report, readText)},
        switchFlag("--advice", "Name the three things that are most worth trying", arguments.wantsAdvice)};
    return arguments.withLaunchFlags(own) << remoteFlagGroup(arguments.remotes);
}

/// A failed run's buffers are worth looking at, but never in place of an earlier result.
void saveBuffers(const Run& run, const RunArguments& arguments, Outcome& outcome) {
    const bool hasFailed = outcome.exitCode != 0;
    QJsonArray saved;
    for (const auto& [number, path] : arguments.saves) {
        const auto buffer = std::ranges::find_if(run.buffers, [&number = number](const RunBuffer& one) {
            return number == one.number || number == one.name;
        });
        if (buffer == run.buffers.end())
            continue;
        if (hasFailed && QFileInfo::exists(path)) {
            outcome.diagnostics.append(
                {Severity::Note, fill("The run failed, so %1 is left as it was.", path), {}, 0, "not-saved"});
        } else if (const Result<> written = writeNpy(path, buffer->array); !written) {
            outcome.fail(written.error());
        } else {
            saved.append(path);
            outcome.addLine("Wrote %1", path);
        }
    }
    outcome.fields.insert("saved", saved);
}

void takeRun(const Run& run, bool namesDevice, const RunArguments& arguments, Outcome& outcome) {
    Diagnostics findings = run.diagnostics;
    if (namesDevice && run.device && run.build && run.build->ok())
        for (Diagnostic& diagnostic : findings)
            diagnostic.message.prepend(run.place() + ": ");
    if (run.build && run.build->ok())
        findings = run.build->diagnostics + findings;
    outcome.take(findings, run.log, run.failure);
    outcome.text += runText(run);
    if (arguments.wantsProfile)
        outcome.text += profileText(run);
}

void takeCounters(const Run& run, const RunArguments& arguments, Outcome& outcome) {
    const QList<HardwareCounters> counters =
        run.counters() != nullptr ? QList{*run.counters()} : QList<HardwareCounters>();
    outcome.fields.insert("counters", countersJson(counters));
    outcome.text += countersText(counters);
    if (!run.countedLaunch)
        return;
    if (!*run.countedLaunch) {
        Error error = run.countedLaunch->error();
        error.remedy =
            (error.remedy + " The emulator estimates sectors and bank conflicts: --device emulator --profile.")
                .trimmed();
        outcome.fail(error);
    } else if (!arguments.report.isEmpty()) {
        if (const Result<> written = writeFile(arguments.report, (*run.countedLaunch)->report); !written)
            outcome.fail(written.error());
    }
}

/// For a run that was launched.
void explainSpeed(const Run& run, const RunArguments& arguments, const BuildContext& context, Outcome& outcome) {
    const Disassembly code = sassOfRun(run, context, outcome.log);
    const SassFunction* sass = code.find(run.symbol);
    if (arguments.wantsProfile) {
        outcome.fields.insert("accesses", accessesJson(run.profile, sass));
        outcome.text += accessesText(run.profile, sass);
    }
    if (arguments.wantsAdvice) {
        const QList<Advice> advice = adviceAfter(run, sass);
        outcome.fields.insert("advice", adviceJson(advice));
        outcome.text += adviceText(advice);
        if (run.profile.isEmpty() && run.counters() == nullptr)
            outcome.diagnostics.append({.severity = Severity::Note,
                                        .message = "The advice does not judge accesses, since none were counted.",
                                        .code = "not-counted",
                                        .hint = "Add --counters, or use --device emulator."});
    }
}

void compareRuns(const QList<Run>& runs, Outcome& outcome) {
    const Run* reference = timingReference(runs);
    QJsonArray reports;
    for (const Run& run : runs) {
        const auto faster = reference != nullptr ? speedUp(run, *reference) : std::nullopt;
        QJsonObject report = runJson(run);
        report.insert("device", run.device ? QJsonValue(run.device->id()) : QJsonValue());
        report.insert("ok", run.ok());
        report.insert("speedUp", faster
                                     ? QJsonObject{{"kernel", faster->kernel}, {"withTransfers", faster->withTransfers}}
                                     : QJsonValue());
        reports.append(report);
    }
    outcome.fields.insert("runs", reports);
    outcome.text += '\n' + comparisonText(runs, reference);
}

Result<> executeRun(const RunArguments& arguments, Machine& machine, Outcome& outcome) {
    const LaunchInput input = WD_TRY(loadLaunch(arguments, machine, outcome));
    outcome.fields = runJson({});
    QStringList savePaths;
    for (const auto& [number, path] : arguments.saves)
        savePaths.append(path);
    WD_TRY(checkResultPaths(savePaths, "--save", input.protectedPaths()));
    if (!arguments.report.isEmpty())
        WD_TRY(checkResultPaths({arguments.report}, "--report", input.protectedPaths()));
    RunRequest request = WD_TRY(runRequestOf(input, arguments.device, machine));
    request.isTimed = arguments.isTimed;
    request.wantsCounters = arguments.wantsCounters || !arguments.report.isEmpty();
    for (const auto& [number, path] : arguments.saves)
        request.wantedBuffers.append(number);
    const QList<BuildContext> contexts = contextsFor(languageOf(request.build.path), machine.survey, machine.pipeline);

    const bool compares = arguments.wantsAllDevices;
    const QList<Run> runs = compares ? runEverywhere(request, contexts) : QList{runKernel(request, contexts.first())};
    if (machine.survey.stop().stop_requested())
        return stopped();
    const auto firstGood = std::ranges::find_if(runs, &Run::ok);
    const Run& headline = firstGood != runs.end() ? *firstGood : runs.first();
    outcome.fields = runJson(headline);
    for (const Run& run : runs)
        takeRun(run, compares, arguments, outcome);
    if (compares)
        compareRuns(runs, outcome);
    if (arguments.wantsProfile && headline.ok() &&
        std::ranges::all_of(runs, &QList<LineProfile>::isEmpty, &Run::profile))
        outcome.diagnostics.append(
            {.severity = Severity::Warning,
             .message = "There is no profile: only the emulator counts, and only with all checks.",
             .hint = "Use --device emulator --checks all."});
    saveBuffers(headline, arguments, outcome);
    if (request.wantsCounters)
        takeCounters(headline, arguments, outcome);
    if (headline.geometry && (arguments.wantsProfile || arguments.wantsAdvice))
        explainSpeed(headline, arguments, contexts.first(), outcome);
    return {};
}

} // namespace

Subcommand runCommand() {
    return makeCommand({"run", "Launch a kernel on a GPU, an OpenCL device or the emulator; verify and time it", 1},
                       runFlags, executeRun);
}

} // namespace warpdesk::cli

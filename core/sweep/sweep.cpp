#include "core/sweep/sweep.h"

#include "core/build/result/dynamic_shared.h"
#include "core/launch/spec/macros.h"
#include "core/os/parallel.h"
#include "core/sweep/hosts.h"
#include "core/sweep/plan.h"
#include "core/sweep/search.h"
#include "core/sweep/shared_arguments.h"
#include "core/sweep/template_axes.h"
#include "core/sweep/trial.h"

#include <algorithm>
#include <future>
#include <mutex>

namespace warpdesk {
namespace {

/// So many builds keep the cores busy, still find their PTX in the pipeline's cache, and bound the memory that a sweep
/// takes.
constexpr qsizetype buildsPerTurn = 48;
constexpr qsizetype baselineIndex = -1;

class SweepRunner {
public:
    SweepRunner(const SweepRequest& request, SweepHosts& hosts, const std::function<void(const Sweep&)>& onChange,
                Sweep& sweep)
        : request_(request), hosts_(hosts), onChange_(onChange), sweep_(sweep), arguments_(request.run.folder) {}

    Result<> runAll(VariantSearch& search) {
        RunRequest run = request_.run;
        fillTemplateArguments(request_.templateNames, run.build.options, run.launch);
        baselineOptions_ = run.build.options;
        QList<SweepAxis> builtAxes = request_.plan.axes;
        builtAxes.removeIf([&](const SweepAxis& axis) {
            return std::ranges::count(run.launch.lets, axis.name, nameOfDefinition) > 0;
        });
        WD_TRY(checkAxesAgainst(languageOf(run.build.path), builtAxes));
        // The baseline goes first and alone, so that a mistake in the request shows before the long part.
        sweep_.baseline.emplace();
        const QList<SweepBuild> baseline{{run.build.options, {{baselineIndex, run.launch}}}};
        baselineBuild_ = WD_TRY(compile(baseline)).front();
        sweep_.diagnostics += unnamedMacros(*baselineBuild_->build, builtAxes);
        if (baselineBuild_->build->ok()) {
            const Kernel kernel = WD_TRY(kernelToLaunch(*baselineBuild_->build, run.launch.kernel));
            if (request_.launches)
                WD_TRY(arguments_.boundFor(*baselineBuild_, run.launch, *hosts_.first().context));
        }
        WD_TRY(launch(baseline, {*baselineBuild_}));
        for (qsizetype done = 0; done < sweep_.trials.size();) {
            WD_TRY(tryInTurns(planBuilds(request_, sweep_.trials, done)));
            done = sweep_.trials.size();
            sweep_.trials += search.nextBatch(sweep_.trials);
        }
        if (std::ranges::any_of(std::as_const(sweep_.trials), &Trial::ok))
            return {};
        const auto failed = std::ranges::find_if(
            std::as_const(sweep_.trials), [](const Trial& trial) { return trial.status != Trial::Status::LeftOut; });
        Error error = *(failed != sweep_.trials.cend() ? *failed : sweep_.trials.constFirst()).failure;
        error.message.prepend("No variant worked. The first: ");
        return tl::unexpected(error);
    }

private:
    struct Launch {
        qsizetype trial = 0;
        const LaunchSpec* spec = nullptr;
        const DeviceBuild* built = nullptr;

        /// Variants that do different work solve different problems, and cannot give the same output.
        [[nodiscard]] qint64 work() const {
            return flopsOf(*spec, built->namesFor(*spec)).value_or(std::nullopt).value_or(0);
        }
    };

    /// A run whose output others must give.
    struct Reference {
        Run run;
        QString name;
    };

    Trial& trialAt(qsizetype index) { return index == baselineIndex ? *sweep_.baseline : sweep_.trials[index]; }

    /// Each change to the sweep goes through here while threads are at work.
    void record(qsizetype index, const std::function<void(Trial&)>& change) {
        const std::scoped_lock lock(mutex_);
        Trial& trial = trialAt(index);
        change(trial);
        if (index != baselineIndex && trial.status == Trial::Status::Ran && trial.timing &&
            (!sweep_.best || costOf(trial) < costOf(sweep_.trials.at(*sweep_.best))))
            sweep_.best = index;
        if (onChange_)
            onChange_(sweep_);
    }

    void keepFindings(const Log& log, const Diagnostics& diagnostics) {
        const std::scoped_lock lock(mutex_);
        std::ranges::remove_copy_if(log, std::back_inserter(sweep_.log), &LogEntry::reused);
        constexpr qsizetype mostWarnings = 20;
        for (const Diagnostic& diagnostic : diagnostics)
            if (diagnostic.severity == Severity::Warning && sweep_.diagnostics.size() < mostWarnings &&
                !sweep_.diagnostics.contains(diagnostic))
                sweep_.diagnostics.append(diagnostic);
    }

    /// A macro may decide whether there is dynamic shared memory, so each build is asked.
    void warnOfAssumedSharedSize(const Build& build, const LaunchSpec& launch) {
        const auto kernel = kernelToLaunch(build, launch.kernel);
        if (launch.dynamicSharedBytes > 0 || !launch.formulas.dynamicShared.isEmpty() || !kernel ||
            !leavesSharedSizeToLaunch(build, *kernel))
            return;
        keepFindings({}, {{.severity = Severity::Warning,
                           .message = "The occupancy assumes 0 bytes of dynamic shared memory, which the kernel uses.",
                           .file = build.file,
                           .code = "dynamic-shared-assumed",
                           .hint = "Give the launch its dynamic shared memory."}});
    }

    std::optional<Error> compileOne(const SweepBuild& planned, const SweepHosts::Host& host,
                                    std::optional<DeviceBuild>& built) {
        BuildRequest request = request_.run.build;
        if (baselineBuild_ && planned.options == baselineOptions_) {
            built = baselineBuild_;
        } else {
            request.options = planned.options;
            built = buildFor(host.device, request, *host.context);
            keepFindings(built->build->log, built->build->diagnostics);
            if (built->build->ok())
                warnOfAssumedSharedSize(*built->build, planned.launches.first().second);
        }
        const Build& build = *built->build;
        if (build.failure == ErrorKind::Unreachable)
            return firstError(*build.failure, build.diagnostics);
        if (build.failure != ErrorKind::Stopped)
            for (const auto& launch : planned.launches)
                record(launch.first, [&](Trial& trial) {
                    takeBuild(trial, *built, launch.second);
                    if (!request_.templateNames.isEmpty())
                        leaveOutIfAsserted(trial, build);
                });
        return std::nullopt;
    }

    /// A GPU times a kernel by its own clock once the launch is queued, so the next turn is compiled meanwhile. Any
    /// other device may share the cores, and a compiler would disturb it.
    Result<> tryInTurns(const QList<SweepBuild>& builds) {
        const SweepHosts::Host& host = hosts_.first();
        const bool overlaps = host.device.kind == DeviceKind::Cuda &&
                              !buildsOnDevice(host.device, request_.run.build, host.context->environment);
        const auto startCompiling = [&](qsizetype first) {
            return std::async(overlaps ? std::launch::async : std::launch::deferred,
                              [this, turn = builds.mid(first, buildsPerTurn)] { return compile(turn); });
        };
        auto next = startCompiling(0);
        for (qsizetype first = 0; first < builds.size(); first += buildsPerTurn) {
            const std::vector<DeviceBuild> built = WD_TRY(next.get());
            next = startCompiling(first + buildsPerTurn);
            WD_TRY(launch(builds.mid(first, buildsPerTurn), built));
        }
        return {};
    }

    Result<std::vector<DeviceBuild>> compile(const QList<SweepBuild>& planned) {
        std::vector<std::optional<DeviceBuild>> builds(static_cast<std::size_t>(planned.size()));
        const SweepHosts::Host& first = hosts_.first();
        const auto job = [&](qsizetype index, const SweepHosts::Host& host) {
            return compileOne(planned[index], host, builds[static_cast<std::size_t>(index)]);
        };
        // A remote's own compiler gets one build at a time: each further one would be another login, or another job.
        const Environment& environment = first.context->environment;
        if (environment.remote && buildsOnDevice(first.device, request_.run.build, environment))
            WD_TRY(hosts_.spread(planned.size(), job));
        else
            for (const bool reusesPtx : {false, true})
                parallelFor(planned.size(), [&](qsizetype index) {
                    if (planned[index].reusesPtx == reusesPtx && !first.context->stop.stop_requested())
                        job(index, first);
                });
        if (first.context->stop.stop_requested())
            return stopped();
        std::vector<DeviceBuild> finished;
        finished.reserve(builds.size());
        for (auto& build : builds)
            finished.push_back(std::move(*build));
        return finished;
    }

    Result<> launch(const QList<SweepBuild>& planned, const std::vector<DeviceBuild>& builds) {
        QList<Launch> launches;
        for (auto built = builds.begin(); const SweepBuild& build : planned) {
            const std::scoped_lock lock(mutex_);
            for (const auto& [trial, spec] : build.launches)
                if (request_.launches && trialAt(trial).ok())
                    launches.append({trial, &spec, &*built});
            ++built;
        }
        // One at a time where no run has yet given the output that the others must.
        QList<Launch> checked;
        for (const Launch& launch : std::as_const(launches)) {
            if (request_.run.launch.hasExpectedResults() || references_.contains(launch.work()))
                checked.append(launch);
            else
                WD_TRY(hosts_.spread(1, [&](qsizetype, const SweepHosts::Host& host) { return runOne(launch, host); }));
        }
        return hosts_.spread(checked.size(), [&](qsizetype index, const SweepHosts::Host& host) {
            return runOne(checked.at(index), host);
        });
    }

    /// A variant that is clearly slower than the best so far need not be timed exactly.
    std::optional<double> hopelessSecondsFor(const Launch& launch) {
        constexpr double margin = 1.1;
        const auto work = static_cast<double>(std::max<qint64>(launch.work(), 1));
        const std::scoped_lock lock(mutex_);
        return sweep_.best ? std::optional(margin * work * *costOf(sweep_.trials.at(*sweep_.best))) : std::nullopt;
    }

    std::optional<Error> runOne(const Launch& launch, const SweepHosts::Host& host) {
        const BuildContext& context = *host.context;
        const auto known = references_.find(launch.work());
        const Reference* reference = known != references_.end() ? &known->second : nullptr;
        const RunMode mode{.timed = request_.run.isTimed ? RunMode::Timed::Quickly : RunMode::Timed::No,
                           .baseline = reference != nullptr ? &reference->run : nullptr,
                           .hopelessSeconds = hopelessSecondsFor(launch)};
        Run run = runOf(*launch.built, context);
        if (const auto bound = arguments_.boundFor(*launch.built, *launch.spec, context))
            run = runBuild(*launch.built, *launch.spec, *bound, mode, context);
        else
            run.fail(bound.error());
        if (run.failure == ErrorKind::Unreachable)
            return firstError(*run.failure, run.diagnostics);
        if (run.failure == ErrorKind::Stopped)
            return std::nullopt;
        if (run.ok() && reference != nullptr)
            verifyAgainst(reference->run, reference->name, launch.spec->tolerance, run);
        else if (run.ok() && !launch.spec->hasExpectedResults())
            takeAsReference(run, launch);
        keepFindings(run.log, {});
        const LaunchSpec shaped =
            withShapeWorkedOut(*launch.spec, launch.built->namesFor(*launch.spec)).value_or(*launch.spec);
        record(launch.trial, [&](Trial& trial) { takeRun(trial, run, shaped); });
        return std::nullopt;
    }

    void takeAsReference(const Run& run, const Launch& launch) {
        const std::scoped_lock lock(mutex_);
        const bool isBaseline = launch.trial == baselineIndex;
        const QString name = isBaseline ? "the baseline" : labelOf(sweep_.axes, trialAt(launch.trial));
        references_.emplace(launch.work(), Reference{run, name});
        for (const RunBuffer& buffer : run.buffers)
            if (buffer.isChanged && buffer.summary.nanCount > 0)
                sweep_.diagnostics.append(
                    {.severity = Severity::Warning,
                     .message = fill("The variants are checked against %1, which leaves NaN in %2 of %3.", name,
                                     counted(buffer.summary.nanCount, "element"), buffer.name),
                     .file = request_.run.build.path,
                     .code = "nan-baseline",
                     .hint = "There, only a NaN counts as right. Check the arguments, or name the expected result."});
        if (references_.size() > 1)
            sweep_.diagnostics.append(
                {.severity = Severity::Warning,
                 .message = fill("%1 does other work than the variants before it, so its output is not checked.", name),
                 .file = request_.run.build.path,
                 .code = "other-work",
                 .hint = "The variants that do the same work are checked against it."});
        else if (!isBaseline)
            sweep_.diagnostics.append(
                {.severity = Severity::Warning,
                 .message = fill("The variants are checked against %1, since the launch with nothing varied fails: %2",
                                 name, sweep_.baseline->problem),
                 .file = request_.run.build.path,
                 .code = "no-baseline",
                 .hint = "Give what you vary a default, or name the expected result."});
    }

    const SweepRequest& request_;
    SweepHosts& hosts_;
    const std::function<void(const Sweep&)>& onChange_;
    std::mutex mutex_;
    Sweep& sweep_;
    BuildOptions baselineOptions_;
    std::optional<DeviceBuild> baselineBuild_;
    std::map<qint64, Reference> references_; ///< By their work.
    SharedArguments arguments_;
};

void separateLeftOut(Sweep& sweep) {
    const std::optional<qsizetype> best = sweep.best;
    for (qsizetype index = 0; const Trial& trial : std::exchange(sweep.trials, {})) {
        if (index++ == best)
            sweep.best = sweep.trials.size();
        (trial.status == Trial::Status::LeftOut ? sweep.leftOut : sweep.trials).append(trial);
    }
}

Result<> fillSweep(const SweepRequest& given, const QList<BuildContext>& contexts,
                   const std::function<void(const Sweep&)>& onChange, Sweep& sweep) {
    WD_TRY(countCombinations(given.plan));
    SweepHosts hosts = WD_TRY(SweepHosts::find(given.run, contexts));
    const auto build = [&](const BuildRequest& one) {
        DeviceBuild built = buildFor(hosts.first().device, one, *hosts.first().context);
        std::ranges::remove_copy_if(built.build->log, std::back_inserter(sweep.log), &LogEntry::reused);
        return built;
    };
    const bool mayVaryTemplate =
        languageOf(given.run.build.path) == Language::Cuda && std::ranges::any_of(given.plan.axes, variesMacro);
    SweepRequest request = mayVaryTemplate ? withTemplateParameters(given, *build(given.run.build).build) : given;
    const QList<Trial> variants = WD_TRY(waitingTrials(request));
    VariantSearch search(request.plan.axes, variants, request.plan.budget);
    sweep.variants = variants.size();
    sweep.planned = search.planned();
    sweep.trials = search.nextBatch({});
    if (onChange)
        onChange(sweep);
    request = withTemplateNames(request, variants.first(), build);
    sweep.templateNames = request.templateNames;
    const Result<> ran = SweepRunner(request, hosts, onChange, sweep).runAll(search);
    separateLeftOut(sweep);
    sweep.diagnostics += hosts.losses();
    return ran;
}

} // namespace

Sweep runSweep(const SweepRequest& request, const QList<BuildContext>& contexts,
               const std::function<void(const Sweep&)>& onChange) {
    Sweep sweep{request.plan.axes};
    if (const Result<> ran = fillSweep(request, contexts, onChange, sweep); !ran) {
        sweep.failure = ran.error().kind;
        if (sweep.failure != ErrorKind::Stopped)
            sweep.diagnostics.append(toDiagnostic(ran.error(), request.run.build.path));
    }
    return sweep;
}

} // namespace warpdesk

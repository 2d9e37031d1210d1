#include "core/run/run_build.h"

#include "core/launch/rules/launch_limits.h"
#include "core/launch/rules/target_facts.h"
#include "core/os/abandonable.h"
#include "core/os/host_memory.h"
#include "core/run/counted_run.h"
#include "core/run/coverage.h"
#include "core/run/findings.h"
#include "core/run/geometry.h"
#include "core/run/program.h"

#include <algorithm>

namespace warpdesk {
namespace {

std::optional<TimingPlan> timingPlanFor(const RunMode& mode, CacheState cache) {
    if (mode.timed == RunMode::Timed::No)
        return std::nullopt;
    return mode.timed == RunMode::Timed::Fully ? TimingPlan{cache}
                                               : TimingPlan{cache, false, 0.02, 0.15, mode.hopelessSeconds};
}

/// The baseline's buffer, where this one came out the same.
const RunBuffer* knownBuffer(const Run* baseline, int argument, const BufferResult& result) {
    if (baseline == nullptr)
        return nullptr;
    const auto found = std::ranges::find_if(baseline->buffers, [&](const RunBuffer& buffer) {
        return buffer.argument == argument && buffer.isChanged == result.isChanged &&
               buffer.fingerprint == result.fingerprint;
    });
    return found != baseline->buffers.end() ? &*found : nullptr;
}

/// The steps of one run. Each returns an Error where it ends the run, and fills in `run` as it goes.
class BuildRunner {
public:
    BuildRunner(const DeviceBuild& built, const LaunchSpec& launch, const BoundArguments& bound, const RunMode& mode,
                const BuildContext& context, Run& run)
        : built_(built), launch_(launch), bound_(bound), mode_(mode), context_(context), run_(run) {}

    /// Loads the kernel, and checks the launch.
    Result<LaunchCall> prepare(LaunchClient& client) {
        const GeometryPlan& plan = plan_.emplace(WD_TRY(GeometryPlan::make(built_, launch_)));
        run_.kernel = plan.kernel.demangled;
        run_.symbol = plan.kernel.name;
        WD_TRY(checkFit(plan.kernel));
        program_ =
            WD_TRY(programFor(built_, plan.kernel, launch_.guard ? launch_.size : std::nullopt, context_, run_.log));
        program_.kernel.dynamicSharedBytes = launch_.dynamicSharedBytes;
        if (const auto& block = plan.rules.requiredBlock)
            program_.kernel.requiredThreads = static_cast<int>(std::min<qint64>(block->volume(), 1 << 20));

        const KernelFacts facts = WD_TRY(load(client, program_));
        const Geometry geometry = WD_TRY(plan.on(facts));
        const LaunchCall call = callFor(geometry, plan.rules);
        if (built_.device.kind == DeviceKind::Emulator && mode_.standsForTarget)
            WD_TRY(checkOnTarget(call, plan, facts));
        WD_TRY(checkLimits(call, plan.rules, facts, built_.device.id()));
        WD_TRY(checkRoomForResults());
        flops_ = WD_TRY(flopsOf(launch_, built_.namesFor(launch_)));
        run_.geometry = geometry;
        run_.geometry->dynamicSharedBytes = launch_.dynamicSharedBytes;
        run_.diagnostics += plan.notesOn(geometry);
        return call;
    }

    Result<> runAll() {
        LaunchClient client = clientFor(built_, context_);
        const LaunchCall call = WD_TRY(prepare(client));
        const GeometryPlan& plan = *plan_;
        LaunchReport report = WD_TRY(launchOn(client, call));
        // A capture's addresses may be in use in this worker, and the next one has others.
        if (report.failure && report.failure->kind == ErrorKind::ToolFailed && !launch_.capture.isEmpty()) {
            WD_TRY(load(client, program_));
            report = WD_TRY(launchOn(client, call));
        }
        WD_TRY(take(report));
        if (run_.ok()) {
            run_.coverage = coverageOf(run_, plan.kernel, launch_, plan.rules);
            addLimits(report.kernel.limits, run_.coverage);
        }
        if (mode_.wantsCounters && !report.failure)
            run_.countedLaunch = countLaunch(run_, call, client, context_, run_.log);
        return {};
    }

private:
    /// Holds a launch on the emulator against the limits of the GPU that it stands for.
    Result<> checkOnTarget(const LaunchCall& call, const GeometryPlan& plan, const KernelFacts& emulator) {
        const Architecture target = *built_.build->architecture;
        const Result<> fits =
            checkShape(call, plan.rules, factsOnTarget(emulator, target, plan.kernel.resources), toString(target));
        if (fits || built_.namesTarget())
            return fits;
        // What the emulator refuses as well needs no warning first.
        if (checkShape(call, plan.rules, emulator, {}))
            run_.diagnostics.append(
                {.severity = Severity::Warning,
                 .message = fill("A GPU of %1 would refuse this launch. %2", target, fits.error().message),
                 .file = built_.build->file,
                 .code = "target-limit",
                 .hint = fits.error().remedy + " Choose your GPU's architecture to be held to its limits."});
        return {};
    }

    /// `bound` may have been made for another build.
    [[nodiscard]] Result<> checkFit(const Kernel& kernel) const {
        // A linker has judged linked code, and knows of the device runtime too.
        if (!kernel.openCl && (!built_.build->joined || built_.build->cubin.isEmpty()))
            WD_TRY(checkExternals(built_.build->program()));
        const qsizetype count = kernel.openCl ? kernel.openCl->parameters.size() : kernel.parameters.size();
        const auto fits = [&](const Parameter& parameter, const Argument& argument) {
            return parameter.size == (argument.kind == Argument::Kind::Buffer ? addressSize(built_.build->platform) / 8
                                                                              : argument.size());
        };
        const auto given = std::ranges::subrange(bound_.arguments.begin(),
                                                 std::ranges::find_if_not(bound_.arguments, &Argument::isParameter));
        if (count != std::ssize(given) || (!kernel.openCl && !std::ranges::equal(kernel.parameters, given, fits)))
            return fail(ErrorKind::BadInput, "The arguments do not fit the parameters of this build's kernel.");
        return {};
    }

    /// For a device elsewhere, the worker's memory says nothing of ours.
    [[nodiscard]] Result<> checkRoomForResults() const {
        const qint64 total = bufferBytesOf(bound_.arguments);
        if (const qint64 free = freeHostBytes(); total > free)
            return fail(
                ErrorKind::BadInput,
                fill("The results take %1; this machine has %2 of free memory.", byteSize(total), byteSize(free)),
                "Use smaller buffers.");
        return {};
    }

    Result<KernelFacts> load(LaunchClient& client, const LoadCall& program) {
        QElapsedTimer clock;
        clock.start();
        const LoadReport report = WD_TRY(client.load(program));
        run_.log.append({.title = "Load on " + built_.device.id(),
                         .output = report.failure ? report.failure->message : QString(),
                         .seconds = secondsOf(clock),
                         .reused = report.isReused});
        if (report.failure)
            return tl::unexpected(*report.failure);
        return report.facts;
    }

    [[nodiscard]] LaunchCall callFor(const Geometry& geometry, const EntryRules& rules) const {
        LaunchCall call{.shape = {.grid = geometry.grid,
                                  .block = geometry.block,
                                  .cluster = launch_.cluster,
                                  .ownClusterBlocks = rules.requiredCluster.value_or(Dim3()).volume(),
                                  .synchronizesGrid = rules.synchronizesGrid,
                                  .dynamicSharedBytes = launch_.dynamicSharedBytes,
                                  .checks = launch_.checks,
                                  .timeoutSeconds = launch_.timeoutSeconds},
                        .arguments = bound_.arguments,
                        .timing = timingPlanFor(mode_, launch_.cache),
                        .tensorMaps = bound_.tensorMaps};
        for (const auto& [name, value] : bound_.symbols.asKeyValueRange())
            call.symbols.insert(name, value.contents());
        if (mode_.baseline != nullptr)
            for (const RunBuffer& buffer : mode_.baseline->buffers)
                if (buffer.isChanged)
                    call.known.insert(toString(buffer.argument), buffer.fingerprint);
        return call;
    }

    Result<LaunchReport> launchOn(LaunchClient& client, const LaunchCall& call) {
        QElapsedTimer clock;
        clock.start();
        auto report = client.launch(call);
        run_.log.append({.title = "Run on " + built_.device.id(),
                         .command = fill("%1: grid %2, block %3, %4 bytes of dynamic shared memory", run_.kernel,
                                         call.shape.grid, call.shape.block, call.shape.dynamicSharedBytes),
                         .output = report ? toString(report->kernel.errors) : report.error().message,
                         .seconds = secondsOf(clock)});
        return report;
    }

    Result<> take(const LaunchReport& report) {
        run_.output = QString::fromUtf8(report.kernel.output);
        run_.ptxProfile = report.kernel.profile;
        run_.profile = placeProfile(report.kernel.profile, *built_.build);
        run_.diagnostics += placeFindings(report.kernel.findings, *built_.build);
        if (hasErrors(run_.diagnostics))
            run_.failure = ErrorKind::Rejected;
        if (report.failure) {
            run_.diagnostics += explainFailure(report, built_);
            // A kernel past its time-out is judged like one that faults. TimedOut is for tools.
            run_.failure = report.failure->kind == ErrorKind::TimedOut ? ErrorKind::Rejected : report.failure->kind;
            return {};
        }
        if (context_.onProgress)
            context_.onProgress({"Reading the results"});
        for (int index = 0; index < report.buffers.size(); ++index)
            if (bound_.arguments[index].kind == Argument::Kind::Buffer)
                run_.buffers.append(WD_TRY(bufferOf(index, report.buffers[index])));
        if (report.timing)
            takeTiming(*report.timing);
        return verify();
    }

    [[nodiscard]] Result<RunBuffer> bufferOf(int index, const BufferResult& result) const {
        if (const RunBuffer* known = knownBuffer(mode_.baseline, index, result))
            return *known;
        return abandonable(context_.stop, [index, result, argument = bound_.arguments[index]] {
            const Array array{argument.buffer.type, argument.shape,
                              result.isChanged ? result.bytes : argument.contents()};
            return RunBuffer{
                index, argument.name, array, summarize(array), result.isChanged, result.fingerprint, argument.number};
        });
    }

    void takeTiming(Timing timing) {
        qint64 bytes = 0;
        for (const RunBuffer& buffer : std::as_const(run_.buffers))
            bytes += buffer.array.bytes.size() * (buffer.isChanged ? 2 : 1);
        timing.bytesMoved = launch_.bytesMoved.value_or(bytes);
        timing.flops = flops_;
        const bool isGpu = built_.device.kind == RunDevice::Kind::Cuda;
        // OpenCL does not tell a device's peak, but the driver does for a GPU of the same name.
        for (const Gpu& gpu : context_.environment.cuda.gpus)
            if (isGpu ? gpu.ordinal == built_.device.ordinal : gpu.name == built_.device.name) {
                timing.peakBytesPerSecond = gpu.peakBytesPerSecond();
                run_.multiprocessors = gpu.multiprocessors();
            }
        run_.timing = timing;
    }

    Result<> verify() {
        for (const BoundArguments::Expectation& expected : bound_.expected) {
            const auto buffer = std::ranges::find(run_.buffers, expected.argument, &RunBuffer::argument);
            if (buffer == run_.buffers.end())
                continue;
            const auto work = [actual = buffer->array, wanted = expected.array, tolerance = launch_.tolerance] {
                return compare(actual, wanted, tolerance);
            };
            run_.addVerification(*buffer, expected.file, WD_TRY(abandonable(context_.stop, work)));
        }
        return {};
    }

    const DeviceBuild& built_;
    const LaunchSpec& launch_;
    const BoundArguments& bound_;
    const RunMode& mode_;
    const BuildContext& context_;
    Run& run_;
    std::optional<GeometryPlan> plan_;
    LoadCall program_;
    std::optional<qint64> flops_;
};

} // namespace

Run runOf(const DeviceBuild& built, const BuildContext& context) {
    const Build& build = *built.build;
    return {.device = built.device,
            .host = context.environment.hostName(),
            .build = built.build,
            .diagnostics = build.ok() ? Diagnostics() : build.diagnostics,
            .failure = build.failure};
}

LaunchClient clientFor(const DeviceBuild& built, const BuildContext& context) {
    RunLimits limits = built.prepared.request.options.limits(context.stop);
    limits.onProgress = context.onProgress;
    return {context.deviceWorkers(), built.device.kind, built.device.ordinal, limits};
}

Result<LaunchCall> loadForDebugging(BoundBuild& ready, const LaunchSpec& launch, LaunchClient& client,
                                    const BuildContext& context) {
    const RunMode mode{.timed = RunMode::Timed::No, .standsForTarget = false};
    return BuildRunner(ready.built, launch, ready.bound, mode, context, ready.run).prepare(client);
}

Run runBuild(const DeviceBuild& built, const LaunchSpec& launch, const BoundArguments& bound, const RunMode& mode,
             const BuildContext& context) {
    Run run = runOf(built, context);
    if (!run.ok())
        return run;
    run.diagnostics += bound.doubts;
    const Result<> ran = withShapeWorkedOut(withCompiledShape(launch, *built.build), built.namesFor(launch))
                             .and_then([&](const LaunchSpec& shaped) {
                                 return BuildRunner(built, shaped, bound, mode, context, run).runAll();
                             });
    if (!ran)
        run.fail(ran.error());
    return run;
}

} // namespace warpdesk

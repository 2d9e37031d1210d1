#include "ui/workspace/sweeper.h"

#include "core/base/demangle.h"
#include "ui/workspace/launches.h"

namespace warpdesk {
namespace {

Progress progressOf(const Sweep& sweep, bool launches) {
    const qsizetype all = sweep.planned;
    const qsizetype compiled = sweep.trials.size() + sweep.leftOut.size() -
                               std::ranges::count(sweep.trials, Trial::Status::Waiting, &Trial::status);
    const qsizetype tried = compiled - std::ranges::count(sweep.trials, Trial::Status::Compiled, &Trial::status);
    return {launches ? fill("%1 compiled and %2 tried of %3", compiled, tried, all)
                     : fill("%1 of %2 compiled", compiled, all),
            static_cast<double>(compiled + (launches ? tried : compiled)) /
                static_cast<double>(std::max<qsizetype>(2 * all, 1))};
}

} // namespace

Sweeper::Sweeper(Workspace& workspace) : workspace_(workspace), job_(workspace) {
    connect(workspace.launches.get(), &Launches::launchChanged, this, &Sweeper::sweepChanged);
    connect(&workspace.inspection, &Inspection::resultsChanged, this, &Sweeper::selectAppliedInstance,
            Qt::QueuedConnection);
}

DeviceJob::Hosts Sweeper::hostsWithSameDevice() const {
    DeviceJob::Hosts hosts{workspace_.machine.environment()};
    const auto chosen = workspace_.launches->device();
    const Document* subject = workspace_.builder.subject();
    if (chosen && subject != nullptr)
        for (const auto& host : workspace_.machine.hosts())
            if (host->remote != hosts.first()->remote &&
                devicesFor(subject->language(), *host).contains(chosen->device))
                hosts.append(host);
    return hosts;
}

void Sweeper::start(Reach reach) {
    job_.start([this, reach]() -> DeviceJob::Plan {
        const SweepRequest request{workspace_.launches->request(), workspace_.launches->sweepPlan(),
                                   reach != Reach::CompileOnly};
        sweep_.reset();
        origin_ = Origin::ofSubject(workspace_.builder);
        kernel_ = request.run.launch.kernel;
        const auto problem = request.launches ? workspace_.launches->formProblem() : std::nullopt;
        if (problem)
            sweep_ = Sweep{.diagnostics = {toDiagnostic(*problem)}, .failure = problem->kind};
        Q_EMIT sweepChanged();
        if (problem)
            return {};
        return {reach == Reach::AllHosts ? hostsWithSameDevice() : DeviceJob::Hosts{workspace_.machine.environment()},
                [this, request](QList<BuildContext> contexts, const LatestJob::Context& job) {
                    // The steps of a single trial say nothing of how far the sweep has come.
                    for (BuildContext& context : contexts)
                        context.onProgress = nullptr;
                    // Each trial is delivered as it ends, so a stop keeps what is done.
                    const auto show = [&](const Sweep& sweep) {
                        job.deliver([this, sweep, launches = request.launches] {
                            sweep_ = sweep;
                            job_.setProgress(progressOf(sweep, launches));
                            Q_EMIT sweepChanged();
                        });
                    };
                    show(runSweep(request, contexts, show));
                }};
    });
}

const Sweep* Sweeper::sweep() const {
    if (!sweep_ || !origin_.isSubjectOf(workspace_.builder))
        return nullptr;
    const QString kernel = workspace_.launches->spec().kernel;
    const bool isOtherInstance =
        !sweep_->templateNames.isEmpty() && unqualifiedName(kernel) == unqualifiedName(kernel_);
    return kernel == kernel_ || isOtherInstance ? &*sweep_ : nullptr;
}

void Sweeper::selectAppliedInstance() {
    if (appliedInstance_.isEmpty() || !workspace_.builder.isUpToDate())
        return;
    if (const auto name = findKernel(workspace_.inspection.kernelNames(), std::exchange(appliedInstance_, {})))
        workspace_.inspection.selectKernel(*name);
}

void Sweeper::apply(qsizetype trial) {
    if (sweep() == nullptr || trial < 0 || trial >= sweep_->trials.size())
        return;
    const bool wasCurrent = !isStale();
    Launches& launches = *workspace_.launches;
    BuildOptions options = workspace_.builder.ownOptions();
    const qsizetype instancesBefore = options.compile.instantiations.size();
    LaunchSpec launch = launches.spec();
    applyTrial(*sweep_, sweep_->trials[trial], options, launch);
    if (launch.kernel == launches.spec().kernel) {
        launches.changeSpec([&](LaunchSpec& stored) { stored = launch; });
    } else {
        // An instance that the source itself makes is still there.
        launches.storeForInstance(launch, options.compile.instantiations.size() > instancesBefore);
        appliedInstance_ = launch.kernel;
    }
    workspace_.builder.changeOptions([&](BuildOptions& stored) { stored = options; });
    if (!appliedInstance_.isEmpty() && !workspace_.builder.isLive())
        workspace_.builder.start();
    // Every trial sets each of the values that have just changed, so the sweep's results are not stale.
    if (wasCurrent)
        origin_ = Origin::ofSubject(workspace_.builder);
    Q_EMIT sweepChanged();
}

} // namespace warpdesk

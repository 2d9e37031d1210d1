#include "ui/workspace/runner.h"

#include "ui/workspace/assign_if_changed.h"

namespace warpdesk {
namespace {

/// A correct kernel overruns buffers that were sized for another.
void doubtMadeUpLaunch(Run& run) {
    for (Diagnostic& finding : run.diagnostics)
        if (finding.code == "out-of-bounds" || finding.code == "kernel-fault") {
            finding.hint = "Warpdesk made this launch up, so its sizes may be at fault. Set them in Launch, or take a "
                           "launch from the program.";
            finding.brief = finding.headline() + ", in a made-up launch";
        }
}

} // namespace

Runner::Runner(Workspace& workspace) : workspace_(workspace), job_(workspace) {
    connect(workspace.launches.get(), &Launches::launchChanged, this, &Runner::updateStaleness);
    connect(&workspace.builder, &Builder::subjectChanged, this, &Runner::runsChanged);
    connect(&workspace.builder, &Builder::subjectChanged, this, &Runner::baselineChanged);
    connect(this, &Runner::runsChanged, this, &Runner::selectedChanged);
    connect(this, &Runner::selectedChanged, this, &Runner::bufferChanged);
    connect(&workspace.documents, &Documents::closing, this, [this](const Document* document) {
        if (document == baselineOrigin_.document)
            baseline_.reset();
        if (document == origin_.document) {
            runs_.clear();
            Q_EMIT profileChanged();
        }
    });
}

void Runner::run() {
    start(Way::Plain);
}

void Runner::runWithCounters() {
    start(Way::WithCounters);
}

void Runner::runOnEmulator() {
    start(Way::OnEmulator);
}

void Runner::runEverywhere() {
    start(Way::Everywhere);
}

void Runner::start(Way way) {
    job_.start([this, way]() -> DeviceJob::Plan {
        const Machine& machine = workspace_.machine;
        if (const auto problem = workspace_.launches->formProblem()) {
            Run refused;
            refused.fail(*problem);
            accept({refused}, Origin::ofSubject(workspace_.builder), workspace_.launches->spec());
            return {};
        }
        const bool isEverywhere = way == Way::Everywhere;
        RunRequest request = workspace_.launches->request();
        request.wantsCounters = way == Way::WithCounters;
        if (way == Way::OnEmulator) {
            request.build.options.device = DeviceId{DeviceKind::Emulator};
            request.launch.checks = Checks::All;
        }
        return {isEverywhere ? machine.hosts() : DeviceJob::Hosts{machine.environment()},
                [this, isEverywhere, request, isMadeUp = workspace_.launches->isMadeUp(),
                 launch = workspace_.launches->spec(), pinned = baseline() != nullptr ? baseline_ : std::nullopt,
                 origin = Origin::ofSubject(workspace_.builder)](const QList<BuildContext>& contexts,
                                                                 const LatestJob::Context& job) {
                    QList<Run> runs = isEverywhere ? warpdesk::runEverywhere(request, contexts)
                                                   : QList{runKernel(request, contexts.first())};
                    for (Run& run : runs) {
                        if (pinned && !run.buffers.isEmpty())
                            verifyAgainst(*pinned, "the baseline", request.launch.tolerance, run);
                        if (isMadeUp)
                            doubtMadeUpLaunch(run);
                    }
                    job.deliver([this, runs, origin, launch] { accept(runs, origin, launch); });
                }};
    });
}

void Runner::accept(const QList<Run>& runs, const Origin& origin, const LaunchSpec& launch) {
    runs_ = runs;
    origin_ = origin;
    launch_ = launch;
    selected_ = 0;
    programProfile_.reset();
    Diagnostics findings;
    for (const Run& run : runs)
        findings += run.diagnostics;
    workspace_.inspection.setRunFindings(origin, findings);
    updateStaleness();
    Q_EMIT runsChanged();
    Q_EMIT profileChanged();
    Q_EMIT finished();
}

QList<Run> Runner::runs() const {
    return origin_.isSubjectOf(workspace_.builder) ? runs_ : QList<Run>();
}

const Run* Runner::selected() const {
    return origin_.isSubjectOf(workspace_.builder) && selected_ < runs_.size() ? &runs_[selected_] : nullptr;
}

void Runner::select(qsizetype index) {
    if (assignIfChanged(selected_, std::max<qsizetype>(index, 0)))
        Q_EMIT selectedChanged();
}

void Runner::updateStaleness() {
    if (assignIfChanged(staleness_, whyStale()))
        Q_EMIT stalenessChanged();
}

QString Runner::whyStale() const {
    if (selected() == nullptr)
        return {};
    if (!isOfCurrentSource())
        return "Stale: from a run of an earlier build";
    const LaunchSpec now = workspace_.launches->spec();
    return now.kernel != launch_.kernel ? "From a run of another kernel"
           : now != launch_             ? "Stale: the launch has changed since"
                                        : QString();
}

const RunBuffer* Runner::buffer() const {
    const Run* run = selected();
    if (run == nullptr || run->buffers.isEmpty())
        return nullptr;
    auto found = std::ranges::find(run->buffers, argument_, &RunBuffer::argument);
    if (found == run->buffers.end())
        found = std::ranges::find(run->buffers, true, &RunBuffer::isChanged);
    return found != run->buffers.end() ? &*found : &run->buffers.first();
}

void Runner::selectBuffer(int argument) {
    if (assignIfChanged(argument_, argument))
        Q_EMIT bufferChanged();
}

void Runner::pinBaseline() {
    if (const Run* run = selected(); run != nullptr && !run->buffers.isEmpty()) {
        baseline_ = *run;
        baselineOrigin_ = origin_;
        Q_EMIT baselineChanged();
    }
}

void Runner::unpinBaseline() {
    baseline_.reset();
    Q_EMIT baselineChanged();
}

const Run* Runner::baseline() const {
    return baseline_ && baselineOrigin_.isSubjectOf(workspace_.builder) ? &*baseline_ : nullptr;
}

QList<LineProfile> Runner::profile() const {
    if (programProfile_)
        return programProfile_->first.isSubjectOf(workspace_.builder) ? programProfile_->second : QList<LineProfile>();
    for (const Run& run : runs())
        if (!run.profile.isEmpty())
            return run.profile;
    return {};
}

bool Runner::isProfileOfCurrentSource() const {
    return (programProfile_ ? programProfile_->first : origin_).isCurrentIn(workspace_.builder);
}

QString Runner::profileStaleness() const {
    if (!programProfile_)
        return staleness_;
    return isProfileOfCurrentSource() ? QString() : "Stale: from a run of an earlier build";
}

void Runner::showProfileOfProgram(const Origin& origin, const QList<LineProfile>& profile) {
    programProfile_.emplace(origin, profile);
    Q_EMIT profileChanged();
}

void Runner::setMetric(ProfileMetric metric) {
    metric_ = metric;
    Q_EMIT profileChanged();
}

} // namespace warpdesk

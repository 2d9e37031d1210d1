#include "ui/workspace/profiler.h"

#include "core/counters/ncu.h"
#include "ui/workspace/runner.h"

namespace warpdesk {

Profiler::Profiler(Workspace& workspace) : workspace_(workspace) {
    Runner& runner = *workspace.runner;
    connect(&runner, &Runner::finished, this, [this] {
        job_.stop();
        reportPath_.clear();
        launches_.clear();
        Q_EMIT sourceChanged();
    });
    connect(this, &Profiler::sourceChanged, this, &Profiler::countersChanged);
    connect(&runner, &Runner::selectedChanged, this, &Profiler::countersChanged);
    connect(&runner, &Runner::baselineChanged, this, &Profiler::countersChanged);
    connect(&job_, &LatestJob::runningChanged, this, &Profiler::countersChanged);
}

void Profiler::openReport(const QString& path) {
    reportPath_ = path;
    reportProblem_.reset();
    launches_.clear();
    chosen_ = 0;
    job_.start([this, path](const LatestJob::Context& job) {
        job.deliver([this, report = readNcuReport(path, {}, {.stop = job.stop})] {
            if (report)
                launches_ = report->launches;
            else
                reportProblem_ = report.error();
            Q_EMIT sourceChanged();
        });
    });
    Q_EMIT countersChanged();
    Q_EMIT reportRequested();
}

void Profiler::chooseLaunch(qsizetype index) {
    chosen_ = std::max<qsizetype>(index, 0);
    Q_EMIT sourceChanged();
}

const HardwareCounters* Profiler::counters() const {
    if (!reportPath_.isEmpty())
        return chosen_ < launches_.size() ? &launches_[chosen_] : nullptr;
    const Run* run = workspace_.runner->selected();
    return run != nullptr ? run->counters() : nullptr;
}

std::optional<Error> Profiler::problem() const {
    if (!reportPath_.isEmpty())
        return reportProblem_;
    const Run* run = workspace_.runner->selected();
    if (run != nullptr && run->countedLaunch && !*run->countedLaunch)
        return run->countedLaunch->error();
    if (const Diagnostic* error = run != nullptr && !run->countedLaunch ? findError(run->diagnostics) : nullptr)
        return Error{ErrorKind::Rejected, "The last run failed: " + placedMessage(*error), error->hint};
    return std::nullopt;
}

const HardwareCounters* Profiler::pinned() const {
    const Run* run = workspace_.runner->baseline();
    return pinnedReport_ ? &*pinnedReport_ : run != nullptr ? run->counters() : nullptr;
}

void Profiler::setPinned(bool isPinned) {
    const bool hadReport = std::exchange(pinnedReport_, std::nullopt).has_value();
    if (isPinned && reportPath_.isEmpty())
        workspace_.runner->pinBaseline();
    else if (isPinned && counters() != nullptr)
        pinnedReport_ = *counters();
    else if (!hadReport)
        workspace_.runner->unpinBaseline();
    Q_EMIT countersChanged();
}

Executions Profiler::executions() const {
    const SassFunction* function = workspace_.inspection.selectedSass();
    const Run* run = workspace_.runner->selected();
    if (function == nullptr || run == nullptr || !run->geometry)
        return {};
    return executionsOf(*function, *workspace_.inspection.sass()->of.build, *run);
}

const Run* Profiler::currentRun() const {
    const Runner& runner = *workspace_.runner;
    const Run* run = runner.selected();
    return run != nullptr && run->geometry && runner.staleness().isEmpty() ? run : nullptr;
}

QList<LineProfile> Profiler::currentProfile() const {
    const Runner& runner = *workspace_.runner;
    const SassFunction* function = workspace_.inspection.selectedSass();
    if (const Run* run = currentRun(); run != nullptr && !run->profile.isEmpty())
        return run->profile;
    if (function == nullptr || !runner.profileStaleness().isEmpty())
        return {};
    // That of a program has all its kernels.
    QSet<std::pair<QString, int>> ownLines;
    for (const SassLine& line : function->lines)
        for (const SourceLine& source : line.origin)
            ownLines.insert({source.file, source.line});
    QList<LineProfile> profile = runner.profile();
    profile.removeIf([&](const LineProfile& line) { return !ownLines.contains({line.source.file, line.source.line}); });
    return profile;
}

QList<Advice> Profiler::advice() const {
    const Inspection& inspection = workspace_.inspection;
    const SassFunction* function = inspection.selectedSass();
    const Snapshot built = function != nullptr ? inspection.sass()->of : inspection.listed();
    const Kernel* kernel = inspection.kernelIn(built);
    if (kernel == nullptr || workspace_.builder.isStale(built))
        return {};
    KernelEvidence evidence{*built.build, *kernel, function, {}, currentRun()};
    if (function != nullptr)
        evidence.findings = {inspection.sass()->spillLines.value(kernel->name), inspection.sass()->advisories};
    evidence.profile = currentProfile();
    return adviceFor(evidence);
}

} // namespace warpdesk

#include "ui/workspace/document_build.h"

#include "ui/workspace/kernel_names.h"

#include <algorithm>

namespace warpdesk {

DocumentBuild::DocumentBuild(Document& document, Machine& machine) : document_(document), machine_(machine) {
    connect(&job_, &LatestJob::runningChanged, this, &DocumentBuild::runningChanged);
}

bool DocumentBuild::isUpToDate() const {
    return !targets_.isEmpty() && std::ranges::all_of(targets_, [this](const TargetState& target) {
        return target.latest.revision == revision_ && target.latest->isFinished && !target.latest->isPreview;
    });
}

bool DocumentBuild::invalidate() {
    const quint64 before = revision_++;
    return std::ranges::any_of(targets_, [&](const TargetState& target) { return target.latest.revision == before; });
}

void DocumentBuild::noteChange(const QString& identity) {
    if (readsUnknownFiles_ || files_.contains(identity))
        Q_EMIT outdated();
    else if (job_.isRunning())
        changedSinceStart_.insert(identity);
}

void DocumentBuild::start(const BuildRequest& request, const EditFocus& focus, const Log& log) {
    startedRevision_ = revision_;
    startedAt_ = QDateTime::currentDateTime();
    filesOfThisJob_.clear();
    changedSinceStart_.clear();
    job_.start([this, request, focus, log, environment = machine_.environment(),
                revision = revision_](const LatestJob::Context& job) {
        const PreparedRequest prepared = prepare(request, *environment);
        Snapshot last;
        const auto deliver = [&](qsizetype index, Build build) {
            if (!last || last->module != build.module)
                last.sources = std::make_shared<const ptx::SourceMap>(build.module ? ptx::SourceMap(*build.module)
                                                                                   : ptx::SourceMap());
            build.log = log + build.log;
            last = {std::make_shared<const Build>(std::move(build)), last.sources, revision};
            job.deliver([this, index, count = prepared.targets.size(), last] { accept(index, count, last); });
        };
        buildLive(prepared, {*environment, machine_.pipeline(), job.stop, true}, deliver, focus);
    });
}

void DocumentBuild::accept(qsizetype index, qsizetype targetCount, const Snapshot& snapshot) {
    targets_.resize(targetCount);
    const Snapshot before = targets_[index].withPtx;
    if (!targets_[index].accept(snapshot))
        return;
    learnFiles(*snapshot.build);
    if (!snapshot->isPreview)
        forgetVanishedKernels(*snapshot.build, before);
    Q_EMIT accepted(snapshot);
}

void DocumentBuild::learnFiles(const Build& build) {
    filesOfThisJob_ += QSet<QString>(build.watched.begin(), build.watched.end());
    // A preview, one target of several or a build that failed half-way has not seen all that the last job saw.
    const bool knowsAll = isUpToDate() && build.ok();
    readsUnknownFiles_ = build.readsUnknownFiles || (readsUnknownFiles_ && !knowsAll);
    if (const QSet<QString> files = knowsAll ? filesOfThisJob_ : files_ + filesOfThisJob_; files != files_) {
        files_ = files;
        Q_EMIT filesChanged();
    }
    if (readsUnknownFiles_ ? !changedSinceStart_.isEmpty() : changedSinceStart_.intersects(filesOfThisJob_)) {
        changedSinceStart_.clear();
        Q_EMIT outdated();
    }
}

void DocumentBuild::forgetVanishedKernels(const Build& build, const Snapshot& before) {
    // Tuning for a kernel that was renamed or removed would fail every build, and no form shows it any more.
    if (std::ranges::count(build.diagnostics, "unknown-kernel", &Diagnostic::code) == 0)
        return;
    QStringList notes;
    document_.changeOptions([&](BuildOptions& options) {
        notes =
            followRenames(before ? before->kernelNames() : QStringList(), build.kernelNames(), options.tuning.byKernel);
    });
    if (!notes.isEmpty())
        Q_EMIT document_.noted(notes.join(' '));
}

} // namespace warpdesk

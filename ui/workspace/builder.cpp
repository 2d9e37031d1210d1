#include "ui/workspace/builder.h"

#include "core/workflow/build_all.h"
#include "ui/workspace/kernel_names.h"

#include <algorithm>

namespace warpdesk {
namespace {

constexpr std::chrono::milliseconds typingPause(180);
constexpr std::chrono::milliseconds atOnce(0);

} // namespace

Builder::Builder(Documents& documents, Machine& machine) : documents_(documents), machine_(machine) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Builder::start);
    connect(&job_, &LatestJob::runningChanged, this, &Builder::buildingChanged);
    connect(&documents, &Documents::opened, this, &Builder::follow);
    connect(&documents, &Documents::currentChanged, this, &Builder::chooseSubject);
    connect(&documents, &Documents::closing, this, [this](Document* document) {
        if (subject_ == document)
            makeCurrentTheSubject();
        results_.remove(document);
        // Its unsaved text no longer counts.
        if (document->isModified())
            onFileChanged(fileIdentity(document->path()));
    });
    connect(&watcher_, &SourceWatcher::changed, this, [this](const QString& identity) {
        if (Document* open = documents_.find(identity))
            open->followDisk();
        else
            onFileChanged(identity);
    });
    connect(&machine, &Machine::changed, this, [this] {
        for (Document* document : documents_.all())
            invalidate(document, atOnce);
        if (std::exchange(waitsForMachine_, false))
            start();
    });
}

void Builder::follow(Document* document) {
    results_.insert(document, {});
    watchFiles();
    connect(document, &Document::textChanged, this, [this, document] {
        invalidate(document, typingPause);
        onFileChanged(fileIdentity(document->path()));
    });
    connect(document, &Document::pathChanged, this, [this, document] {
        watchFiles();
        invalidate(document, atOnce);
    });
    connect(document, &Document::optionsChanged, this, [this, document] {
        invalidate(document, typingPause);
        Q_EMIT optionsChanged();
    });
}

void Builder::onFileChanged(const QString& identity) {
    for (Document* document : documents_.all())
        if (const Results& results = results_[document]; results.readsUnknownFiles || results.files.contains(identity))
            invalidate(document, typingPause);
}

void Builder::invalidate(Document* document, std::chrono::milliseconds pause) {
    Results& results = results_[document];
    const bool wasFresh = std::ranges::any_of(
        results.targets, [&](const TargetState& state) { return state.latest.revision == results.revision; });
    ++results.revision;
    if (document != subject_)
        return;
    if (isLive_) {
        pause_.start(pause);
        job_.stop();
    }
    if (wasFresh)
        Q_EMIT changed();
}

void Builder::chooseSubject() {
    const Document* current = documents_.current();
    if (current == nullptr || subject_ == nullptr || !results_[subject_].files.contains(fileIdentity(current->path())))
        makeCurrentTheSubject();
}

void Builder::makeCurrentTheSubject() {
    Document* current = documents_.current();
    setSubject(current != nullptr && current->kind() != Document::Kind::Binary ? current : nullptr);
}

void Builder::setSubject(Document* document) {
    if (std::exchange(subject_, document) == document)
        return;
    stop();
    // The caches make this cheap if nothing changed meanwhile.
    if (subject_ != nullptr && isLive_)
        pause_.start(atOnce);
    Q_EMIT optionsChanged();
    Q_EMIT changed();
}

void Builder::watchFiles() {
    QStringList files;
    for (Document* document : documents_.all()) {
        files += results_.value(document).files;
        if (document->kind() == Document::Kind::Saved)
            files.append(fileIdentity(document->path()));
    }
    files.removeDuplicates();
    watcher_.watch(files);
}

BuildOptions Builder::options() const {
    return subject_ != nullptr ? subject_->options() : BuildOptions();
}

void Builder::changeOptions(const std::function<void(BuildOptions&)>& change) {
    if (subject_ != nullptr)
        subject_->changeOptions(change);
}

BuildRequest Builder::request() const {
    return {subject_->path(), subject_->text(), subject_->hasByteOrderMark(), documents_.unsaved(),
            subject_->options()};
}

QList<TargetState> Builder::targets() const {
    return results_.value(subject_).targets;
}

qsizetype Builder::targetIndex() const {
    const Results results = results_.value(subject_);
    return results.selected < results.targets.size() ? results.selected : 0;
}

void Builder::selectTarget(qsizetype index) {
    if (subject_ != nullptr && index >= 0 && std::exchange(results_[subject_].selected, index) != index)
        Q_EMIT changed();
}

bool Builder::isStale(const Snapshot& snapshot) const {
    return snapshot && snapshot.revision != revision();
}

Diagnostics Builder::diagnostics() const {
    Diagnostics all;
    QSet<QString> seen;
    for (const TargetState& state : targets())
        for (const Diagnostic& diagnostic : state.latest ? state.latest->diagnostics : Diagnostics())
            if (const qsizetype before = seen.size(); seen.insert(toString(diagnostic)), seen.size() > before)
                all.append(diagnostic);
    return all;
}

void Builder::setLive(bool isLive) {
    isLive_ = isLive;
    if (isLive)
        pause_.start(atOnce);
    else
        pause_.stop();
}

void Builder::rebuild() {
    machine_.pipeline().forgetBuilds();
    if (subject_ != nullptr)
        invalidate(subject_, atOnce);
    start();
}

void Builder::stop() {
    waitsForMachine_ = false;
    pause_.stop();
    job_.stop();
}

void Builder::start() {
    pause_.stop();
    waitsForMachine_ = !machine_.isKnown();
    if (subject_ == nullptr || waitsForMachine_)
        return;
    job_.start([this, request = request(), environment = machine_.environment(),
                revision = results_[subject_].revision](const LatestJob::Context& job) {
        const PreparedRequest prepared = prepare(request, *environment);
        job.deliver([this, count = prepared.targets.size()] { results_[subject_].targets.resize(count); });

        Snapshot last;
        buildLive(prepared, {*environment, machine_.pipeline(), job.stop, true},
                  [&](qsizetype index, const Build& build) {
                      if (!last || last->module != build.module)
                          last.sources = std::make_shared<const ptx::SourceMap>(
                              build.module ? ptx::SourceMap(*build.module) : ptx::SourceMap());
                      last = {std::make_shared<const Build>(build), last.sources, revision};
                      job.deliver([this, index, last] { accept(index, last); });
                  });
    });
}

void Builder::forgetVanishedKernels(const Build& build) {
    // Tuning for a kernel that was renamed or removed would fail every build, and no form shows it any more.
    if (std::ranges::count(build.diagnostics, "unknown-kernel", &Diagnostic::code) == 0)
        return;
    const QStringList symbols = build.kernelNames();
    const QStringList before = target().withPtx ? target().withPtx->kernelNames() : QStringList();
    QStringList notes;
    changeOptions([&](BuildOptions& options) { notes = followRenames(before, symbols, options.tuning.byKernel); });
    if (!notes.isEmpty())
        Q_EMIT subject_->noted(notes.join(' '));
}

void Builder::accept(qsizetype index, const Snapshot& snapshot) {
    TargetState& state = results_[subject_].targets[index];
    // A rebuild of the same text keeps what is final over a preview or a part.
    const bool isProvisional = snapshot->isPreview || !snapshot->isFinished;
    if (isProvisional && state.latest && state.latest.revision == snapshot.revision && state.latest->isFinished &&
        !state.latest->isPreview)
        return;
    state.latest = snapshot;
    results_[subject_].files = snapshot->watched;
    results_[subject_].readsUnknownFiles = snapshot->readsUnknownFiles;
    watchFiles();
    forgetVanishedKernels(*snapshot.build);
    if (snapshot->module)
        state.withPtx = snapshot;
    if (snapshot->isFinished && snapshot->ok()) {
        if (state.good && !state.good->isPreview && state.good.revision != snapshot.revision)
            state.previous = state.good;
        state.good = snapshot;
    }
    Q_EMIT changed();
}

} // namespace warpdesk

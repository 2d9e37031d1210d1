#include "ui/workspace/debugging.h"

#include "core/base/demangle.h"
#include "ui/workspace/launches.h"
#include "ui/workspace/programs.h"

namespace warpdesk {
namespace {

constexpr DebugPlace beforeTheStart{{.step = -1}};

bool isSameWarp(const DebugPlace& one, const DebugPlace& other) {
    return one.block == other.block && one.thread / threadsPerWarp == other.thread / threadsPerWarp;
}

} // namespace

Debugging::Debugging(Workspace& workspace) : workspace_(workspace), opening_(workspace) {
    connect(&opening_, &DeviceJob::changed, this, &Debugging::stateChanged);
    connect(&calls_, &LatestJob::runningChanged, this, &Debugging::serveNext);
    connect(workspace.launches.get(), &Launches::launchChanged, this, [this] {
        if (session_)
            Q_EMIT stateChanged();
    });
    connect(&workspace.documents, &Documents::closing, this, [this](const Document* document) {
        if (document == origin_.document)
            end();
    });
    connect(workspace.programs.get(), &Programs::activityChanged, this, &Debugging::takeLaunchOfProgram,
            Qt::QueuedConnection);
}

bool Debugging::isStale() const {
    if (!session_ || !origin_.isSubjectOf(workspace_.builder))
        return false;
    const LaunchSpec now = workspace_.launches->spec();
    return !origin_.isCurrentIn(workspace_.builder) || (now.kernel == launch_.kernel && now != launch_);
}

QString Debugging::activity() const {
    return awaitsProgram_        ? "Running the program, to take its launch"
           : opening_.isActive() ? opening_.progress().activity
           : calls_.isRunning()  ? "Running"
                                 : QString();
}

void Debugging::proceed(bool isBackward) {
    const bool isFresh = !session_ || isStale();
    if (stop_ && isFresh)
        return restart();
    const bool hasNoGoal = breakpoints_.isEmpty() && watched_.isEmpty();
    submit({{isFresh && hasNoGoal ? Motion::ToVisit : Motion::Continue, isBackward && !isFresh}});
}

void Debugging::step(Motion motion, bool isBackward) {
    if (isStale())
        return restart();
    submit({{isActive() ? motion : Motion::ToVisit, isBackward, stepsWholeBlock_}});
}

void Debugging::goTo(const DebugPlace& place) {
    submitIfCurrent({{}, [place](DebugPlace& from) { from = place; }});
}

void Debugging::lookAt(int thread) {
    submitIfCurrent({{}, [thread](DebugPlace& from) { from.thread = thread; }});
}

void Debugging::goToBlock(qint64 block) {
    submitIfCurrent(
        {{.motion = Motion::ToVisit, .line = stopLine_}, [block](DebugPlace& from) { from.block = block; }});
}

void Debugging::followValue(const QString& expression) {
    submitIfCurrent({{.motion = Motion::ToSource, .text = expression}});
}

void Debugging::followRead(const ElementAccess& read) {
    submitIfCurrent(
        {{.motion = Motion::ToLastWrite, .watched = {read.element}}, [read](DebugPlace& from) { from = read.place; }});
}

void Debugging::goToFinding(const Diagnostic& finding, const Diagnostic& detail) {
    if (workspace_.inspection.kernelName() != kernel_)
        end();
    submit({{.motion = Motion::ToFinding,
             .isBackward = detail != finding,
             .line = {detail.file, detail.line},
             .text = finding.code}});
}

void Debugging::showWrites(const DebugElement& element, bool goesToLast) {
    if (goesToLast && workspace_.inspection.kernelName() != kernel_)
        end();
    submit({.history = element, .goesToLast = goesToLast});
    Q_EMIT historyWanted();
}

void Debugging::changeView(const std::function<void(DebugView&)>& change) {
    change(view_);
    submitIfCurrent({});
}

void Debugging::changeBreakpoint(const CodeLine& at, const std::optional<QString>& condition) {
    const auto isThere = [&](const Breakpoint& one) { return one.at == at; };
    if (breakpoints_.removeIf(isThere) == 0 || condition)
        breakpoints_.append({at, condition.value_or(QString()).trimmed()});
    Q_EMIT breakpointsChanged();
}

void Debugging::followEdit(const QString& file, const QList<int>& breakpointLines, int stopLine) {
    qsizetype next = 0;
    for (Breakpoint& breakpoint : breakpoints_)
        if (breakpoint.at.file == file)
            breakpoint.at.line = breakpointLines.value(next++, breakpoint.at.line);
    if (stopLine > 0)
        stopLine_.line = stopLine;
    if (session_)
        Q_EMIT stateChanged();
}

void Debugging::toggleWatched(const DebugElement& element) {
    if (!watched_.removeOne(element))
        watched_.append(element);
    Q_EMIT breakpointsChanged();
}

void Debugging::removeAllBreakpoints() {
    breakpoints_.clear();
    watched_.clear();
    Q_EMIT breakpointsChanged();
}

void Debugging::pause() {
    if (!calls_.isRunning())
        return end();
    queue_ = {{{Motion::ToPause}}};
    calls_.stop();
}

void Debugging::end() {
    queue_.clear();
    awaitsProgram_ = false;
    session_.reset();
    stop_.reset();
    stopLine_ = {};
    history_.reset();
    startProblems_.clear();
    moveProblems_.clear();
    opening_.stop();
    calls_.stop();
    comparison_.stop();
    Q_EMIT stopChanged();
    Q_EMIT historyChanged();
    Q_EMIT stateChanged();
}

void Debugging::restart() {
    if (origin_.document != nullptr && !origin_.isSubjectOf(workspace_.builder))
        workspace_.documents.setCurrent(origin_.document);
    if (!kernel_.isEmpty() && workspace_.inspection.kernelName() != kernel_)
        workspace_.inspection.selectKernel(kernel_);
    const bool hasPlace = stop_ && !stop_->frames.isEmpty();
    const DebugPlace place = hasPlace ? stop_->place : DebugPlace();
    queue_ = {{{.motion = Motion::ToVisit, .line = stopLine_}, [place](DebugPlace& from) { from = place; }}};
    open(hasPlace && session_
             ? std::optional(
                   Return{session_, {stop_->frames[stop_->frame].at, place.block, place.thread, {}, place.moment}})
             : std::nullopt);
    Q_EMIT wanted();
}

void Debugging::submitIfCurrent(const Request& request) {
    if (!session_ || !stop_)
        return;
    queue_.append(request);
    serveNext();
}

void Debugging::submit(const Request& request) {
    Q_EMIT wanted();
    if (!isActive() || (isStale() && !opening_.isActive())) {
        end();
        queue_ = {request};
        return open(std::nullopt);
    }
    // A key that is held down must not run on after it is let go.
    constexpr qsizetype mostWaiting = 16;
    if (queue_.size() < mostWaiting)
        queue_.append(request);
    serveNext();
}

void Debugging::open(const std::optional<Return>& back) {
    session_.reset();
    calls_.stop();
    comparison_.stop();
    if (Programs& programs = *workspace_.programs; programs.isWhatRunMeans()) {
        awaitsProgram_ = true;
        hasAskedForLaunch_ = false;
        programs.run();
        Q_EMIT stateChanged();
        return;
    }
    opening_.start([this, back]() -> DeviceJob::Plan {
        if (const auto problem = workspace_.launches->formProblem()) {
            end();
            startProblems_ = {toDiagnostic(*problem)};
            return {};
        }
        kernel_ = workspace_.inspection.kernelName();
        return {{workspace_.machine.hosts().first()},
                [this, back, request = workspace_.launches->request(), origin = Origin::ofSubject(workspace_.builder)](
                    const QList<BuildContext>& contexts, const LatestJob::Context& job) {
                    const qint64 visit =
                        back ? back->session->trace(back->visits, job.stop).value_or(DebugTraceCall::Reply()).count : 0;
                    job.deliver(
                        [this, visit, request, origin, opening = DebugSession::open(request, contexts.first())] {
                            if (visit > 0 && !queue_.isEmpty())
                                queue_.first().move.visit = visit;
                            accept(opening, request, origin);
                        });
                }};
    });
}

/// The program runs, then the selected kernel's first launch is taken from it, and then that is debugged.
void Debugging::takeLaunchOfProgram() {
    Programs& programs = *workspace_.programs;
    if (!awaitsProgram_ || programs.isActive())
        return;
    const QList<ProgramLaunch> launches =
        programs.last() != nullptr ? programs.last()->launches : QList<ProgramLaunch>();
    if (!launches.isEmpty() && !std::exchange(hasAskedForLaunch_, true)) {
        const auto own = std::ranges::find(launches, workspace_.inspection.kernelName(),
                                           [](const ProgramLaunch& one) { return demangle(one.kernel); });
        programs.takeLaunch(own != launches.end() ? own - launches.begin() : 0);
        return takeLaunchOfProgram();
    }
    awaitsProgram_ = false;
    Q_EMIT wanted();
    if (!programs.isWhatRunMeans())
        return open(std::nullopt);
    end();
    startProblems_ = {{.message = launches.isEmpty() ? "The program launched no kernel. Output says how it went."
                                                     : programs.takingProblem()}};
    Q_EMIT stateChanged();
}

void Debugging::accept(const DebugSession::Opening& opening, const RunRequest& request, const Origin& origin) {
    // Another build has other lines of PTX.
    if (build_ && opening.run.build && opening.run.build->module && build_->module &&
        build_->module->text != opening.run.build->module->text &&
        breakpoints_.removeIf([](const Breakpoint& one) { return one.at.file.isEmpty(); }) > 0)
        Q_EMIT breakpointsChanged();
    session_ = opening.session;
    build_ = opening.run.build;
    origin_ = origin;
    launch_ = request.launch;
    startProblems_ = opening.run.diagnostics;
    moveProblems_.clear();
    history_.reset();
    // A restart that fails keeps its place for the next.
    if (!session_) {
        queue_.clear();
        return;
    }
    stop_.reset();
    comparison_.start([this, request, host = workspace_.machine.hosts().first()](const LatestJob::Context& job) {
        job.deliver(
            [this, differences = compareDebugBuild(request, {*host, workspace_.machine.pipeline(), job.stop, true})] {
                startProblems_ += differences;
                Q_EMIT stateChanged();
            });
    });
    Q_EMIT historyChanged();
    serveNext();
}

void Debugging::serveNext() {
    if (session_ && !calls_.isRunning() && !queue_.isEmpty()) {
        Request request = queue_.takeFirst();
        DebugMoveCall call{stop_ ? stop_->place : beforeTheStart, request.move, view_};
        if (request.adjust)
            request.adjust(call.from);
        if (call.move.motion == Motion::Continue) {
            call.move.breakpoints = breakpoints_;
            call.move.watched = watched_;
        }
        if (call.move.motion != Motion::Stay || request.adjust) {
            view_.frame.reset();
            view_.element.reset();
            // A value is looked up in the frame that shows it.
            call.view = call.move.motion == Motion::ToSource ? call.view : view_;
        }
        calls_.start([this, request, call, session = session_](const LatestJob::Context& job) {
            if (request.history)
                job.deliver([this, request, history = session->history(*request.history, job.stop)] {
                    accept(request, history);
                });
            else
                job.deliver([this, stop = session->move(call, job.stop)] { accept(stop); });
        });
    }
    Q_EMIT stateChanged();
}

void Debugging::accept(const Result<DebugStop>& stop) {
    moveProblems_.clear();
    if (!stop) {
        queue_.clear();
        moveProblems_ = {toDiagnostic(stop.error())};
        if (stop.error().kind == ErrorKind::ToolFailed)
            session_.reset();
        return;
    }
    if (!stop_ || stop_->place.moment != stop->place.moment || !isSameWarp(stop_->place, stop->place))
        earlierVariables_ = stop_ && isSameWarp(stop_->place, stop->place) ? stop_->variables : QList<VariableRow>();
    const DebugFrame frame = stop->frames.value(stop->frame);
    const bool hasMoved =
        !stop_ || stop_->place.moment != stop->place.moment || stop_->frames.value(stop_->frame) != frame;
    stop_ = *stop;
    if (!isStale()) {
        stopLine_ = frame.at;
        if (hasMoved && frame.isOwn && !frame.at.file.isEmpty())
            workspace_.documents.open(frame.at.file, frame.at.line);
    }
    Q_EMIT stopChanged();
}

void Debugging::accept(const Request& request, const Result<DebugHistoryCall::Reply>& history) {
    moveProblems_ = history ? Diagnostics() : Diagnostics{toDiagnostic(history.error())};
    if (!history || !request.history)
        return;
    history_ = {*request.history, *history};
    if (request.goesToLast && !history->writes.isEmpty())
        queue_.prepend({{}, [place = history->writes.last().place](DebugPlace& from) { from = place; }});
    else if (!stop_)
        queue_.prepend({{Motion::ToVisit}});
    Q_EMIT historyChanged();
}

} // namespace warpdesk

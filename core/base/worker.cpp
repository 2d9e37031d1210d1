#include "core/base/worker.h"

#include "core/base/frames.h"

namespace warpdesk {

struct Worker::State {
    void restart();
    [[nodiscard]] Result<> prepare(const RunLimits& limits);
    [[nodiscard]] Result<QCborValue> receive(const QString& subject, const RunLimits& limits);

    QString program;
    std::shared_ptr<Link> link;
    std::optional<ScratchFolder> folder; ///< The worker's working folder, which holds its precompiled headers.
    std::unique_ptr<ChildProcess> process;
    bool answerIsOwed = false;
};

Worker::Worker(QString program) : state_(std::make_unique<State>(State{.program = std::move(program)})) {}

Worker::Worker(std::shared_ptr<Link> link) : state_(std::make_unique<State>(State{.link = std::move(link)})) {}

Worker::~Worker() = default;

void Worker::restart() {
    state_->restart();
}

void Worker::State::restart() {
    process.reset();
    folder.reset();
    answerIsOwed = false;
}

Result<> Worker::State::prepare(const RunLimits& limits) {
    if (answerIsOwed) {
        // An abandoned call may be writing a precompiled header that the next one needs, so it gets some time.
        constexpr std::chrono::milliseconds grace = std::chrono::seconds(8);
        process->send(encodeFrame(QCborMap{{"call", "cancel"}}));
        const auto dropped = receive({}, {std::min(grace, limits.timeout), limits.stop});
        if (!dropped && dropped.error().kind == ErrorKind::Stopped)
            return stopped();
        if (!dropped)
            restart();
    }
    if (process && process->hasExited())
        restart();
    if (!process) {
        folder = WD_TRY(ScratchFolder::create());
        process = WD_TRY(ChildProcess::start({.program = program, .workingFolder = folder->path()}));
    }
    return {};
}

Result<QCborValue> Worker::State::receive(const QString& subject, const RunLimits& limits) {
    constexpr qsizetype keptErrorBytes = 4096;
    const QDeadlineTimer deadline(limits.timeout);
    while (true) {
        if (auto frame = WD_TRY(takeFrame(process->output()))) {
            if (Progress progress; fromCbor((*frame)[QLatin1String("progress")], progress)) {
                if (limits.onProgress)
                    limits.onProgress(progress);
                continue;
            }
            answerIsOwed = false;
            return *frame;
        }
        switch (process->wait(deadline, limits.stop)) {
        case ChildProcess::Event::Stopped: return stopped();
        case ChildProcess::Event::TimedOut: return tl::unexpected(timeoutError(subject, limits.timeout));
        case ChildProcess::Event::Exited:
            return tl::unexpected(crashError(subject, process->finish(), process->errors()));
        case ChildProcess::Event::Progress: process->errors() = process->errors().right(keptErrorBytes);
        }
    }
}

Result<QCborValue> Worker::exchange(const QString& call, const QString& subject, const QCborValue& request,
                                    const RunLimits& limits, OnStop onStop) {
    if (limits.stop.stop_requested())
        return stopped();
    WD_TRY(state_->prepare(limits));
    state_->process->send(encodeFrame(QCborMap{{"call", call}, {"request", request}}));
    state_->answerIsOwed = true;
    const auto answer = state_->receive(subject, limits);
    if (!answer) {
        if (answer.error().kind != ErrorKind::Stopped || onStop == OnStop::Kill)
            restart();
        return answer;
    }
    if (Error error; fromCbor((*answer)[QLatin1String("error")], error))
        return tl::unexpected(error);
    return (*answer)[QLatin1String("reply")];
}

} // namespace warpdesk

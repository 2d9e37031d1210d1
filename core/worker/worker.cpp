#include "core/worker/worker.h"

#include "core/os/size_limit.h"
#include "core/worker/frames.h"
#include "core/worker/link.h"

namespace warpdesk {

struct Worker::State {
    void restart();
    /// `exchange` is null for a worker on this machine.
    [[nodiscard]] Result<> prepare(Exchange* exchange, const RunLimits& limits);
    [[nodiscard]] Result<QCborValue> receive(const QString& subject, const RunLimits& limits);

    QString program;
    std::shared_ptr<Link> link;
    std::unique_ptr<Channel> channel;
    bool answerIsOwed = false;
};

Worker::Worker(QString program) : state_(std::make_unique<State>(State{.program = std::move(program)})) {}

Worker::Worker(std::shared_ptr<Link> link) : state_(std::make_unique<State>(State{.link = std::move(link)})) {}

Worker::~Worker() = default;

void Worker::restart() {
    state_->restart();
}

void Worker::State::restart() {
    channel.reset();
    answerIsOwed = false;
}

Result<> Worker::State::prepare(Exchange* exchange, const RunLimits& limits) {
    if (answerIsOwed) {
        // An abandoned call may be writing a precompiled header that the next one needs, so it gets some time.
        constexpr std::chrono::milliseconds grace = std::chrono::seconds(8);
        channel->send(encodeFrame(QCborMap{{"call", "cancel"}}));
        const auto dropped = receive({}, {std::min(grace, limits.timeout), limits.stop});
        if (!dropped && dropped.error().kind == ErrorKind::Stopped)
            return stopped();
        if (!dropped)
            restart();
    }
    if (channel && channel->hasEnded())
        restart();
    if (!channel)
        channel = exchange != nullptr ? exchange->openChannel() : WD_TRY(openLocalChannel(program));
    return {};
}

Result<QCborValue> Worker::State::receive(const QString& subject, const RunLimits& limits) {
    QDeadlineTimer deadline(limits.timeout);
    QDeadlineTimer nextReport;
    while (true) {
        if (auto frame = WD_TRY(takeFrame(channel->received()))) {
            if (Progress progress; fromCbor((*frame)[QLatin1String("progress")], progress)) {
                if (limits.onProgress)
                    limits.onProgress(progress);
                continue;
            }
            answerIsOwed = false;
            return *frame;
        }
        const std::optional<Progress> transfer = channel->transfer();
        if (transfer && limits.onProgress && nextReport.hasExpired()) {
            limits.onProgress(*transfer);
            nextReport.setRemainingTime(std::chrono::milliseconds(100));
        }
        // While a message is on its way, it is the link that notices a standstill.
        switch (channel->wait(transfer ? QDeadlineTimer(QDeadlineTimer::Forever) : deadline, limits.stop)) {
        case ChildProcess::Event::Stopped: return stopped();
        case ChildProcess::Event::TimedOut: return tl::unexpected(timeoutError(subject, limits.timeout));
        case ChildProcess::Event::Exited: return tl::unexpected(channel->failure(subject));
        case ChildProcess::Event::Progress: break;
        }
        if (transfer)
            deadline.setRemainingTime(limits.timeout);
    }
}

Result<QCborValue> Worker::exchange(const QString& call, const QString& subject, const QCborValue& request,
                                    const RunLimits& limits, OnStop onStop) {
    if (limits.stop.stop_requested())
        return stopped();
    QByteArray frame = requestFrame(call, request);
    if (frame.size() > maxFrameBytes)
        return fail(ErrorKind::BadInput,
                    fill("%1 needs data of %2.", subject, sizePastLimit(frame.size(), maxFrameBytes)),
                    "Use smaller buffers.");
    // The call may build on the one before it, which a new login's worker would know nothing of.
    if (state_->link && state_->channel && state_->channel->hasEnded())
        if (const Error why = state_->channel->failure(subject); why.kind == ErrorKind::Unreachable) {
            restart();
            return tl::unexpected(why);
        }
    const Link::Use link = state_->link ? WD_TRY(state_->link->use(limits.stop)) : nullptr;
    WD_TRY(state_->prepare(link.get(), limits));
    state_->channel->send(std::exchange(frame, {}));
    state_->answerIsOwed = true;
    const auto answer = state_->receive(subject, limits);
    if (!answer) {
        if (answer.error().kind != ErrorKind::Stopped || onStop == OnStop::Kill)
            restart();
        return answer;
    }
    if (Error error; fromCbor((*answer)[QLatin1String("error")], error)) {
        if (error.kind < ErrorKind::Rejected || error.kind > ErrorKind::Stopped)
            error.kind = ErrorKind::ToolFailed;
        return tl::unexpected(error);
    }
    return (*answer)[QLatin1String("reply")];
}

} // namespace warpdesk

#include "core/worker/exchange.h"

#include "core/worker/frames.h"
#include "core/worker/link_errors.h"

namespace warpdesk {

class Exchange::FarChannel : public Channel {
public:
    explicit FarChannel(std::shared_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {
        const std::scoped_lock lock(exchange_->mutex_);
        exchange_->streams_.append(&stream_);
    }
    Q_DISABLE_COPY_MOVE(FarChannel)

    ~FarChannel() override {
        const std::scoped_lock lock(exchange_->mutex_);
        exchange_->streams_.removeOne(&stream_);
        if (stream_.number != 0)
            exchange_->closedNumbers_.append(stream_.number);
        exchange_->wakeUp_.ring();
    }

    void send(const QByteArray& bytes) override {
        const std::scoped_lock lock(exchange_->mutex_);
        stream_.unsent += bytes;
        exchange_->wakeUp_.ring();
    }

    ChildProcess::Event wait(QDeadlineTimer deadline, std::stop_token stop) override {
        std::unique_lock lock(exchange_->mutex_);
        const qsizetype sentBefore = stream_.sentBytes;
        const auto hasMoved = [&] { return !stream_.arrived.isEmpty() || stream_.sentBytes != sentBefore; };
        const auto patience = std::min<std::chrono::nanoseconds>(deadline.remainingTimeAsDuration(), longestWait);
        exchange_->changed_.wait_for(lock, stop, patience, [&] { return hasMoved() || isOver(); });
        if (stop.stop_requested())
            return ChildProcess::Event::Stopped;
        if (!hasMoved() && isOver())
            return ChildProcess::Event::Exited;
        const QByteArray arrived = std::exchange(stream_.arrived, {});
        lock.unlock();
        received_ += arrived;
        return deadline.hasExpired() ? ChildProcess::Event::TimedOut : ChildProcess::Event::Progress;
    }

    QByteArray& received() override { return received_; }

    std::optional<Progress> transfer() override {
        const std::scoped_lock lock(exchange_->mutex_);
        if (stream_.unsent.size() > Packet::maxBytes)
            return Progress{"Sending data to " + exchange_->remote_.name};
        if (const qsizetype all = firstFrameBytes(received_); all > Packet::maxBytes && all > received_.size())
            return Progress{"Receiving data from " + exchange_->remote_.name};
        return std::nullopt;
    }

    bool hasEnded() override {
        const std::scoped_lock lock(exchange_->mutex_);
        return isOver();
    }

    Error failure(const QString& subject) override {
        const std::scoped_lock lock(exchange_->mutex_);
        if (const std::optional<Packet>& exit = stream_.exit)
            return crashError(fill("%1 on %2", subject, exchange_->remote_.name), {exit->number, exit->signal},
                              excerpt(exit->bytes).toUtf8());
        return exchange_->end_.value_or(Error());
    }

private:
    /// Keeps a deadline of "for ever" from overflowing the clock.
    static constexpr std::chrono::hours longestWait{24};

    [[nodiscard]] bool isOver() const { return stream_.exit || exchange_->end_; }

    std::shared_ptr<Exchange> exchange_;
    Stream stream_;
    QByteArray received_;
};

bool Exchange::enter() {
    const std::scoped_lock lock(mutex_);
    if (end_)
        return false;
    ++callers_;
    isReleased_ = false;
    return true;
}

void Exchange::leave() {
    const std::scoped_lock lock(mutex_);
    --callers_;
    lastLeft_ = std::chrono::steady_clock::now();
    wakeUp_.ring();
}

Result<> Exchange::waitUntilOpen(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, std::move(stop), [this] { return isOpen_ || end_; }))
        return stopped();
    if (end_)
        return tl::unexpected(*end_);
    return {};
}

std::unique_ptr<Channel> Exchange::openChannel() {
    return std::make_unique<FarChannel>(shared_from_this());
}

void Exchange::release() {
    const std::scoped_lock lock(mutex_);
    isReleased_ = true;
    wakeUp_.ring();
}

void Exchange::open() {
    const std::scoped_lock lock(mutex_);
    isOpen_ = true;
    changed_.notify_all();
}

void Exchange::end(const Error& why) {
    const std::scoped_lock lock(mutex_);
    end_ = why;
    changed_.notify_all();
}

bool Exchange::endIfIdle(std::chrono::milliseconds idle) {
    const std::scoped_lock lock(mutex_);
    if (callers_ == 0 && (isReleased_ || std::chrono::steady_clock::now() - lastLeft_ >= idle))
        end_ = stopped().value();
    return end_.has_value();
}

QList<Packet> Exchange::collect() {
    const std::scoped_lock lock(mutex_);
    QList<Packet> packets;
    for (const qint64 number : std::exchange(closedNumbers_, {}))
        packets.append({Packet::Kind::Close, number});
    for (Stream* stream : std::as_const(streams_)) {
        if (stream->unsent.isEmpty())
            continue;
        if (stream->number == 0)
            stream->number = ++newestNumber_;
        packets.append({Packet::Kind::Data, stream->number, stream->unsent.mid(stream->sentBytes, Packet::maxBytes)});
        stream->sentBytes += packets.last().bytes.size();
        if (stream->sentBytes == stream->unsent.size()) {
            stream->unsent.clear();
            stream->sentBytes = 0;
        }
        changed_.notify_all();
    }
    return packets;
}

Result<> Exchange::deliver(const Packet& packet) {
    if (packet.kind == Packet::Kind::Beat)
        return {};
    if (packet.kind != Packet::Kind::Data && packet.kind != Packet::Kind::Exit)
        return tl::unexpected(foreignOutput(remote_, {}));
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(streams_, packet.channel, &Stream::number);
    // The channel was closed while this was on its way.
    if (found == streams_.end())
        return {};
    Stream& stream = **found;
    if (packet.kind == Packet::Kind::Exit)
        stream.exit = packet;
    else if (stream.arrived.append(packet.bytes).size() > maxFrameBytes + Packet::maxBytes)
        return tl::unexpected(wrongWorker(remote_, "sends more than it was asked for"));
    changed_.notify_all();
    return {};
}

} // namespace warpdesk

#include "core/worker/link.h"

#include "core/worker/greeting.h"
#include "core/worker/link_errors.h"

namespace warpdesk {
namespace {

constexpr auto connectingStatus = "Connecting…";
constexpr auto connectedStatus = "Connected";

} // namespace

Link::Link(Remote remote, LinkObserver observer, LinkTimes times)
    : remote_(std::move(remote)), observer_(observer ? std::move(observer) : [](const Remote&, const QString&) {}),
      times_(times) {}

Result<Link::Use> Link::use(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    if (!exchange_ || !exchange_->enter()) {
        exchange_ = std::make_shared<Exchange>(remote_);
        std::ignore = exchange_->enter();
        carrier_ = std::jthread(
            [this, exchange = exchange_, earlier = std::move(carrier_)](const std::stop_token& closing) mutable {
                // The earlier job is given back before another is asked for.
                earlier = {};
                carry(*exchange, closing);
            });
    }
    Use use(exchange_.get(), [owner = exchange_](Exchange* exchange) { exchange->leave(); });
    lock.unlock();
    WD_TRY(use->waitUntilOpen(std::move(stop)));
    return use;
}

void Link::release() {
    const std::scoped_lock lock(mutex_);
    if (exchange_)
        exchange_->release();
}

bool Link::isRoutine(const QString& status) {
    return status.isEmpty() || status == connectingStatus || status == connectedStatus ||
           status.startsWith(notConnectedStatus);
}

void Link::announce(const QString& status) const {
    observer_(remote_, status);
    observer_(remote_, {});
}

std::chrono::milliseconds Link::beatPause() const {
    using std::chrono::milliseconds;
    return std::clamp<milliseconds>(std::min(times_.answer, times_.idle) / 4, milliseconds(1), std::chrono::seconds(5));
}

void Link::carry(Exchange& exchange, const std::stop_token& stop) {
    // A live build that the next key stops must not lose its place in the queue.
    const auto waitsAlone = std::min<std::chrono::milliseconds>(times_.idle, std::chrono::seconds(10));
    observer_(remote_, connectingStatus);
    const auto shell =
        greetRelay({remote_, times_.answer, stop, [this](const QString& status) { observer_(remote_, status); },
                    [&] { return !exchange.endIfIdle(waitsAlone); }},
                   beatPause());
    if (shell) {
        const QString banner = excerpt((*shell)->banner());
        announce(banner.isEmpty() ? connectedStatus : fill("%1, past a login banner (%2)", connectedStatus, banner));
        exchange.open();
    }
    const Error why = shell ? movePackets(**shell, exchange, stop) : shell.error();
    ++endings_;
    exchange.end(why);
    announce(why.kind == ErrorKind::Stopped ? notConnectedStatus : fill("%1. %2", notConnectedStatus, why.text()));
}

Result<> Link::deliverPackets(QByteArray& stream, Exchange& exchange) const {
    while (true) {
        const bool isFrame = stream.startsWith("WD") || stream.startsWith("\nWD");
        const auto packet = takePacket(stream);
        if (!packet)
            return tl::unexpected(isFrame ? droppedLink(remote_, packet.error().message)
                                          : foreignOutput(remote_, stream));
        if (!*packet)
            return {};
        WD_TRY(exchange.deliver(**packet));
    }
}

Error Link::movePackets(RemoteShell& shell, Exchange& exchange, const std::stop_token& stop) const {
    ChildProcess& process = shell.process();
    const std::stop_callback onStop(stop, [&] { exchange.wakeUp().ring(); });
    // Counted in beats and not by the clock, which runs on while this process is suspended.
    int silentBeats = 0;
    for (QDeadlineTimer beat(beatPause()); !stop.stop_requested() && !exchange.endIfIdle(times_.idle);) {
        if (const Result<> delivered = deliverPackets(process.output(), exchange); !delivered)
            return delivered.error();
        if (process.hasClosedOutput() || process.hasExited()) {
            shell.waitForExit(std::chrono::seconds(2));
            return droppedLink(remote_, excerpt(process.errors()));
        }
        if (beat.hasExpired()) {
            if (beatPause() * silentBeats++ >= times_.answer)
                return droppedLink(remote_, "it has gone silent");
            process.send(encodePacket({.kind = Packet::Kind::Beat}));
            beat.setRemainingTime(beatPause());
        }
        for (bool hasMore = true; hasMore && !process.hasUnsentInput();) {
            const QList<Packet> packets = exchange.collect();
            for (const Packet& packet : packets)
                process.send(encodePacket(packet));
            hasMore = !packets.isEmpty();
        }

        Poller poller;
        poller.whenWoken(exchange.wakeUp());
        process.watch(poller);
        const qsizetype before = process.output().size();
        poller.wait(std::chrono::milliseconds(beat.remainingTime()));
        if (process.output().size() > before)
            silentBeats = 0;
        process.dropOldErrors();
    }
    return stopped().value();
}

} // namespace warpdesk

#pragma once

#include "core/worker/exchange.h"
#include "core/worker/remote_shell.h"
#include "core/worker/worker.h"

#include <atomic>
#include <thread>

namespace warpdesk {

/// The way to one remote, which all of its workers share. It logs in when it is needed, and again after it was idle or
/// dropped. Any thread may use it.
///
/// Its observer hears "Connecting…" and of any queue; then, each followed by an empty status, "Connected" and
/// "Not connected".
class Link {
public:
    /// The link does not count as idle while one of these lives.
    using Use = std::shared_ptr<Exchange>;

    Link(Remote remote, LinkObserver observer, LinkTimes times = LinkTimes::fromEnvironment());

    /// Waits for the login, however long a queue takes.
    [[nodiscard]] Result<Use> use(std::stop_token stop);
    /// Ends the link once it is not in use, without waiting for that.
    void release();

    /// How many logins have ended, and their workers with them.
    [[nodiscard]] int endings() const { return endings_; }

    /// Whether a status says only what every link goes through, or what a call's error says too.
    [[nodiscard]] static bool isRoutine(const QString& status);

private:
    void carry(Exchange& exchange, const std::stop_token& stop);
    /// Returns why the link ended.
    [[nodiscard]] Error movePackets(RemoteShell& shell, Exchange& exchange, const std::stop_token& stop) const;
    [[nodiscard]] Result<> deliverPackets(QByteArray& stream, Exchange& exchange) const;
    [[nodiscard]] std::chrono::milliseconds beatPause() const;
    void announce(const QString& status) const;

    Remote remote_;
    LinkObserver observer_;
    LinkTimes times_;
    std::atomic<int> endings_ = 0;
    std::mutex mutex_;
    std::shared_ptr<Exchange> exchange_;
    std::jthread carrier_;
};

} // namespace warpdesk

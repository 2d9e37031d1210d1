#pragma once

#include "core/worker/worker_pool.h"

namespace warpdesk {

/// Has the worker for `purpose` compile something, and appends `entry` to the log however that ends: with the time, and
/// with any Error as its output. A stop abandons the call, so that the worker keeps its state.
template <typename Request>
[[nodiscard]] Result<typename Request::Reply> callLogged(LogEntry entry, WorkerPool& workers, const QString& purpose,
                                                         const Request& request, const RunLimits& limits, Log& log) {
    QElapsedTimer clock;
    clock.start();
    auto reply = workers.lease(purpose)->call(request, limits, Worker::OnStop::Abandon);
    entry.seconds = secondsOf(clock);
    if (!reply)
        entry.output = reply.error().message;
    log.append(std::move(entry));
    return reply;
}

} // namespace warpdesk

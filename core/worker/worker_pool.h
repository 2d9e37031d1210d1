#pragma once

#include "core/worker/worker.h"

#include <map>
#include <mutex>

namespace warpdesk {

/// Resident workers by purpose: one per NVRTC library, one per device. A second one starts only while the first
/// is busy, so a run of live builds keeps meeting its precompiled headers. Any thread may use the pool.
class WorkerPool {
public:
    /// Gives the worker back when it goes out of scope, which must be before the pool does.
    using Lease = std::unique_ptr<Worker, std::function<void(Worker*)>>;

    explicit WorkerPool(QString program);
    ~WorkerPool();
    Q_DISABLE_COPY_MOVE(WorkerPool)

    [[nodiscard]] Lease lease(const QString& purpose);

    /// The workers on that machine, which last as long as this pool. Without a remote, this pool.
    [[nodiscard]] WorkerPool& on(const std::optional<Remote>& remote);
    /// Logs in, waits in any queue and greets the worker, as the first call would. This machine needs none of it.
    [[nodiscard]] Result<> reach(std::stop_token stop);
    /// Ends the workers that are not in use, and with them any job that they hold on a cluster.
    void releaseIdle();
    /// For all remotes; set it before the first is used.
    void observeLinks(LinkObserver observer);

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// The worker beside the running program, unless WARPDESK_WORKER names another.
[[nodiscard]] QString defaultWorkerProgram();

} // namespace warpdesk

#include "core/worker/worker_pool.h"

#include "core/worker/link.h"

#include <QCoreApplication>

namespace warpdesk {

struct WorkerPool::State {
    struct Idle {
        std::unique_ptr<Worker> worker;
        int linkEndings = 0; ///< When it was last leased.
    };

    QString program;
    std::optional<Remote> remote;
    std::shared_ptr<Link> link; ///< Set with `remote`.
    LinkObserver observer;
    std::mutex mutex;
    std::map<QString, std::vector<Idle>> idle;
    std::vector<std::unique_ptr<WorkerPool>> remotePools;
};

WorkerPool::WorkerPool(QString program) : state_(std::make_unique<State>()) {
    state_->program = std::move(program);
}

WorkerPool::~WorkerPool() = default;

WorkerPool::Lease WorkerPool::lease(const QString& purpose) {
    const std::scoped_lock lock(state_->mutex);
    auto& idle = state_->idle[purpose];
    if (idle.empty())
        idle.push_back(
            {state_->link ? std::make_unique<Worker>(state_->link) : std::make_unique<Worker>(state_->program)});
    // A link that dropped between two leases is no failure of the second.
    const int linkEndings = state_->link ? state_->link->endings() : 0;
    if (idle.back().linkEndings != linkEndings)
        idle.back().worker->restart();
    Lease lease(idle.back().worker.release(), [this, &idle, linkEndings](Worker* worker) {
        const std::scoped_lock returning(state_->mutex);
        idle.push_back({std::unique_ptr<Worker>(worker), linkEndings});
    });
    idle.pop_back();
    return lease;
}

WorkerPool& WorkerPool::on(const std::optional<Remote>& remote) {
    if (!remote)
        return *this;
    const std::scoped_lock lock(state_->mutex);
    for (const auto& pool : state_->remotePools)
        if (pool->state_->remote == remote)
            return *pool;
    WorkerPool& pool = *state_->remotePools.emplace_back(std::make_unique<WorkerPool>(QString()));
    pool.state_->remote = remote;
    pool.state_->link = std::make_shared<Link>(*remote, state_->observer);
    return pool;
}

Result<> WorkerPool::reach(std::stop_token stop) {
    if (state_->link)
        WD_TRY(state_->link->use(std::move(stop)));
    return {};
}

void WorkerPool::releaseIdle() {
    const std::scoped_lock lock(state_->mutex);
    for (auto& [purpose, workers] : state_->idle)
        workers.clear();
    if (state_->link)
        state_->link->release();
    for (const auto& pool : state_->remotePools)
        pool->releaseIdle();
}

void WorkerPool::observeLinks(LinkObserver observer) {
    state_->observer = std::move(observer);
}

QString defaultWorkerProgram() {
    return qEnvironmentVariable("WARPDESK_WORKER", QCoreApplication::applicationDirPath() + "/warpdesk-worker");
}

} // namespace warpdesk

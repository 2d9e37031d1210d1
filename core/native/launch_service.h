#pragma once

#include "core/native/launch_device.h"
#include "core/worker/worker_server.h"

namespace warpdesk::native {

/// The worker's end of a launch. Between calls it keeps the device with its module, the last launch's inputs, and the
/// results that are still to be fetched.
class LaunchService {
public:
    LaunchService(const WorkerServer& server, OpenClPrograms& programs) : server_(server), programs_(programs) {}

    [[nodiscard]] LoadReport load(const LoadCall& call);
    [[nodiscard]] StoreCall::Reply store(const StoreCall& call);
    [[nodiscard]] Result<LaunchReport> launch(const LaunchCall& call);
    [[nodiscard]] QByteArray fetch(const FetchCall& call);

private:
    [[nodiscard]] Result<> loadSteps(const LoadCall& call, LoadReport& report);
    [[nodiscard]] Result<LaunchJob> jobFor(const LaunchCall& call);
    void holdBackLargeResults(const LaunchCall& call, QList<BufferResult>& buffers);

    const WorkerServer& server_;
    OpenClPrograms& programs_;
    QString deviceId_;
    std::unique_ptr<LaunchDevice> device_;
    bool hasKernel_ = false;
    QHash<QString, QByteArray> inputs_; ///< By inputKey().
    QHash<int, QByteArray> results_;
};

} // namespace warpdesk::native

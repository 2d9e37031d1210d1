#pragma once

#include "core/launch/protocol/counters_call.h"
#include "core/launch/protocol/debug_calls.h"
#include "core/worker/worker_pool.h"

namespace warpdesk {

/// The parent's end of a launch. It holds the device's worker, and replaces it after anything went wrong there.
class LaunchClient {
public:
    /// `limits` bounds each step but the kernel itself.
    LaunchClient(WorkerPool& workers, DeviceKind device, int ordinal, RunLimits limits);

    /// The device is the client's, whatever `call` says.
    [[nodiscard]] Result<LoadReport> load(LoadCall call);

    /// Takes files with their bytes, and gives each changed buffer that is not known whole, whatever their sizes.
    /// A kernel's fault is in the report, also one that ended the worker.
    [[nodiscard]] Result<LaunchReport> launch(LaunchCall call);

    /// After a `launch` that succeeded.
    [[nodiscard]] Result<CountersCall::Reply> count(LaunchCall call);

    /// In place of `launch`. The calls of `ask` may then follow.
    [[nodiscard]] Result<DebugStartCall::Reply> startDebugging(DebugStartCall call);
    /// A stop leaves the debugger as it is.
    template <typename Call>
    [[nodiscard]] Result<typename Call::Reply> ask(const Call& call, const std::stop_token& stop) {
        return worker_->call(call, {limits_.timeout, stop}, Worker::OnStop::Abandon);
    }
    /// Frees what the worker holds.
    void restartWorker() { worker_->restart(); }

private:
    [[nodiscard]] Result<> store(Argument& argument);
    [[nodiscard]] Result<> fetch(int argument, qint64 size, QByteArray& bytes);
    [[nodiscard]] Result<LaunchReport> exchange(const LaunchCall& call);
    void report(const QString& activity, qint64 done, qint64 all) const;

    DeviceKind device_;
    int ordinal_;
    RunLimits limits_;
    WorkerPool::Lease worker_;
    bool kernelMayCrashWorker_ = false;
};

} // namespace warpdesk

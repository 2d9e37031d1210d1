#pragma once

#include "core/launch/protocol/counters_call.h"
#include "core/native/device_service.h"
#include "core/native/guarded_launch.h"

namespace warpdesk::native {

/// The worker's end of the calls in launch_call.h, counters_call.h and debug_calls.h. Between calls it keeps the loaded
/// kernel, the last launch's inputs, the results that are still to be fetched, and any debugger.
class LaunchService {
public:
    /// Has the server answer those calls.
    LaunchService(WorkerServer& server, DeviceService& devices);

private:
    [[nodiscard]] LoadReport load(const LoadCall& call);
    [[nodiscard]] Result<> loadSteps(const LoadCall& call, LoadReport& report);
    [[nodiscard]] Result<LaunchReport> launch(const LaunchCall& call);
    /// By argument: the value, or what the buffer holds at the start.
    [[nodiscard]] Result<QList<QByteArray>> inputsFor(const LaunchCall& call);
    void holdBackLargeResults(const LaunchCall& call, QList<BufferResult>& buffers);
    [[nodiscard]] Result<CountersCall::Reply> count(const CountersCall& call) const;
    [[nodiscard]] QByteArray fetch(const FetchCall& call);
    [[nodiscard]] Result<DebugStartCall::Reply> startDebugging(const DebugStartCall& call);
    void endDebugging();
    [[nodiscard]] Result<emulator::Debugger*> debugger() const;

    const WorkerServer& server_;
    DeviceService& devices_;
    Device* device_ = nullptr;
    LoadCall loaded_;
    std::unique_ptr<DeviceModule> module_;
    std::unique_ptr<DeviceKernel> kernel_;
    QHash<QString, QByteArray> inputs_; ///< By inputKey().
    QHash<int, QByteArray> results_;
    LaunchBuffers debuggedBuffers_;
    std::unique_ptr<emulator::Debugger> debugger_;
};

} // namespace warpdesk::native

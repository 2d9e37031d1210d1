#pragma once

#include "core/emulator/loaded_module.h"
#include "core/emulator/program/execution.h"
#include "core/launch/protocol/debug_calls.h"

namespace warpdesk::emulator {

/// Answers the calls of debug_calls.h for one launch. The module and its memory must outlive it, and be left to it.
class Debugger {
public:
    struct Setting {
        QList<DebugArray> buffers; ///< Named as their allocations are.
        QStringList ownFiles;
        std::chrono::milliseconds timeout = std::chrono::minutes(1); ///< For each call.
        std::function<bool()> isCancelled;                           ///< May be empty.
    };

    /// An Error is a launch that does not fit, as for `execute`.
    [[nodiscard]] static Result<std::unique_ptr<Debugger>> open(LoadedModule& module, const Execution& launch,
                                                                Setting setting);
    ~Debugger();
    Q_DISABLE_COPY_MOVE(Debugger)

    /// With refusals, the other calls fail.
    [[nodiscard]] DebugStartCall::Reply describe() const;
    [[nodiscard]] Result<DebugStop> move(const DebugMoveCall& call);
    [[nodiscard]] Result<DebugHistoryCall::Reply> history(const DebugHistoryCall& call);
    [[nodiscard]] Result<DebugTraceCall::Reply> trace(const DebugTraceCall& call);

private:
    struct State;

    explicit Debugger(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace warpdesk::emulator

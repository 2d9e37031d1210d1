#pragma once

#include "core/run/run_build.h"

#include <mutex>

namespace warpdesk {

/// A launch under the emulator's debugger, in a worker that it keeps to itself. Lines are those of the user's files.
/// Any thread may call it, and it must not outlive the pipeline.
class DebugSession {
public:
    struct Opening {
        Run run; ///< As far as the launch's set-up; it says why there is no session.
        std::shared_ptr<DebugSession> session;
    };

    /// Builds CUDA C++ with `-G`, or as it is where that fails.
    [[nodiscard]] static Opening open(RunRequest request, const BuildContext& context);
    DebugSession(const BoundBuild& ready, LaunchClient client);
    ~DebugSession();
    Q_DISABLE_COPY_MOVE(DebugSession)

    [[nodiscard]] Result<DebugStop> move(DebugMoveCall call, const std::stop_token& stop);
    // For these two, an array may also go by its argument's number.
    [[nodiscard]] Result<DebugArray> arrayNamed(const QString& name, const std::stop_token& stop);
    [[nodiscard]] Result<DebugHistoryCall::Reply> history(DebugElement element, const std::stop_token& stop);
    [[nodiscard]] Result<DebugTraceCall::Reply> trace(DebugTraceCall call, const std::stop_token& stop);

    /// The user's file that a path means, or else one that it is the end of.
    [[nodiscard]] Result<QString> fileNamed(const QString& path) const;

private:
    [[nodiscard]] bool isPtx() const { return languageOf(build_->file) == Language::Ptx; }
    [[nodiscard]] Result<> start(const LaunchCall& launch, Run& run);
    [[nodiscard]] QString nameOfArray(const QString& nameOrNumber) const;
    void toWorker(CodeLine& line) const;
    void toUser(CodeLine& line) const;

    std::shared_ptr<const Build> build_;
    QList<Argument> arguments_; ///< Without their bytes.
    std::mutex mutex_;
    LaunchClient client_;
};

/// Runs the launch with and without `-G`, and warns of each buffer that comes out differently.
[[nodiscard]] Diagnostics compareDebugBuild(RunRequest request, const BuildContext& context);

} // namespace warpdesk

#pragma once

#include "core/arch/hardware_limits.h"
#include "core/debug/debug_session.h"
#include "ui/workspace/device_job.h"

namespace warpdesk {

/// The selected kernel's launch under the debugger. A command that finds none under way, or a stale one, starts one.
class Debugging : public QObject {
    Q_OBJECT

public:
    struct History {
        DebugElement element;
        DebugHistoryCall::Reply reply;
    };

    explicit Debugging(Workspace& workspace);

    /// At first, to the first breakpoint or else to the first line.
    void proceed(bool isBackward);
    void step(Motion motion, bool isBackward);
    /// With the source and the launch as they are now, at the same visit of the same line.
    void restart();
    /// Gives up the move under way, where it has come to.
    void pause();
    void end();

    void goTo(const DebugPlace& place);
    /// Another of the block, at the same moment.
    void lookAt(int thread);
    /// Where that block's thread of the same number first comes to the same line.
    void goToBlock(qint64 block);
    /// `detail` is the finding itself, or its note on the other thread.
    void goToFinding(const Diagnostic& finding, const Diagnostic& detail);
    void followValue(const QString& expression);
    void followRead(const ElementAccess& read);
    /// Lists them, and with `goesToLast` stops at the last.
    void showWrites(const DebugElement& element, bool goesToLast);

    [[nodiscard]] const DebugView& view() const { return view_; }
    void changeView(const std::function<void(DebugView&)>& change);
    void setStepsWholeBlock(bool isOn) { stepsWholeBlock_ = isOn; }

    [[nodiscard]] const QList<Breakpoint>& breakpoints() const { return breakpoints_; }
    /// With no condition given, it adds or removes one.
    void changeBreakpoint(const CodeLine& at, const std::optional<QString>& condition = {});
    /// An edit has moved lines of that file: those of its breakpoints, in order, and that of the stop.
    void followEdit(const QString& file, const QList<int>& breakpointLines, int stopLine);
    [[nodiscard]] const QList<DebugElement>& watched() const { return watched_; }
    void toggleWatched(const DebugElement& element);
    void removeAllBreakpoints();

    [[nodiscard]] bool isActive() const { return session_ != nullptr || isBusy(); }
    [[nodiscard]] bool isBusy() const { return awaitsProgram_ || opening_.isActive() || calls_.isRunning(); }
    [[nodiscard]] bool isIdle() const { return !isBusy() && !comparison_.isRunning(); }
    [[nodiscard]] bool isStale() const;
    /// What it is busy with, or empty.
    [[nodiscard]] QString activity() const;
    /// Null before the first.
    [[nodiscard]] const DebugStop* stop() const { return stop_ ? &*stop_ : nullptr; }
    /// The line of the stop's frame, as edits have moved it.
    [[nodiscard]] const CodeLine& stopLine() const { return stopLine_; }
    /// Those of the stop before, if that was of the same warp.
    [[nodiscard]] const QList<VariableRow>& earlierVariables() const { return earlierVariables_; }
    [[nodiscard]] const History* history() const { return history_ ? &*history_ : nullptr; }
    /// Null until there is a session.
    [[nodiscard]] std::shared_ptr<const Build> build() const { return session_ ? build_ : nullptr; }
    /// Why it could not start or move, and what else is to be said of the build.
    [[nodiscard]] Diagnostics problems() const { return moveProblems_ + startProblems_; }

Q_SIGNALS:
    /// `isActive`, `isBusy`, `isStale`, `activity` or `problems` may have changed.
    void stateChanged();
    void stopChanged();
    void breakpointsChanged();
    void historyChanged();
    /// A command has been given whose answer is in the Debug task, or in its list of writes.
    void wanted();
    void historyWanted();

private:
    struct Request {
        DebugMove move;
        std::function<void(DebugPlace&)> adjust; ///< Changes the place that it starts from.
        std::optional<DebugElement> history;
        bool goesToLast = false;
    };
    /// The visit that a restart comes back to.
    struct Return {
        std::shared_ptr<DebugSession> session;
        DebugTraceCall visits;
    };

    void submit(const Request& request);
    void submitIfCurrent(const Request& request);
    void open(const std::optional<Return>& back);
    void takeLaunchOfProgram();
    void accept(const DebugSession::Opening& opening, const RunRequest& request, const Origin& origin);
    void serveNext();
    void accept(const Result<DebugStop>& stop);
    void accept(const Request& request, const Result<DebugHistoryCall::Reply>& history);

    Workspace& workspace_;
    QList<Breakpoint> breakpoints_;
    QList<DebugElement> watched_;
    DebugView view_;
    bool stepsWholeBlock_ = false;

    std::shared_ptr<DebugSession> session_;
    std::shared_ptr<const Build> build_;
    Origin origin_;
    LaunchSpec launch_;
    QString kernel_;
    std::optional<DebugStop> stop_;
    CodeLine stopLine_;
    QList<VariableRow> earlierVariables_;
    std::optional<History> history_;
    Diagnostics startProblems_;
    Diagnostics moveProblems_;
    QList<Request> queue_;
    bool awaitsProgram_ = false;
    bool hasAskedForLaunch_ = false;
    DeviceJob opening_;
    LatestJob calls_;
    LatestJob comparison_;
};

} // namespace warpdesk

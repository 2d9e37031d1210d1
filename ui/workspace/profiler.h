#pragma once

#include "core/advice/advice.h"
#include "core/run/counted_run.h"
#include "ui/workspace/workspace.h"

namespace warpdesk {

/// What is known of the kernel's speed: the hardware counters on show, how often its code ran, and the advice.
class Profiler : public QObject {
    Q_OBJECT
public:
    explicit Profiler(Workspace& workspace);

    /// Shows an .ncu-rep until the next run.
    void openReport(const QString& path);
    [[nodiscard]] bool isReading() const { return job_.isRunning(); }
    /// Empty while the counters are those of a run.
    [[nodiscard]] const QString& reportPath() const { return reportPath_; }
    [[nodiscard]] const QList<HardwareCounters>& reportLaunches() const { return launches_; }
    [[nodiscard]] qsizetype chosenLaunch() const { return chosen_; }
    void chooseLaunch(qsizetype index);

    /// The report's, else the selected run's, or null.
    [[nodiscard]] const HardwareCounters* counters() const;
    /// Why there are none, although they were asked for.
    [[nodiscard]] std::optional<Error> problem() const;
    /// Those to compare with, or null. Pinning a run's counters pins the run.
    [[nodiscard]] const HardwareCounters* pinned() const;
    void setPinned(bool isPinned);

    /// Of the selected kernel's SASS, by the selected run.
    [[nodiscard]] Executions executions() const;
    /// For the selected kernel, from its SASS and from any run of the source as it is.
    [[nodiscard]] QList<Advice> advice() const;
    /// The run that the advice draws on, or null.
    [[nodiscard]] const Run* currentRun() const;
    /// The emulator's counts that it draws on, from a run of the kernel or of its program.
    [[nodiscard]] QList<LineProfile> currentProfile() const;

Q_SIGNALS:
    void countersChanged();
    /// The counters are of another run or report. `countersChanged` follows.
    void sourceChanged();
    void reportRequested();

private:
    Workspace& workspace_;
    QString reportPath_;
    QList<HardwareCounters> launches_;
    qsizetype chosen_ = 0;
    std::optional<Error> reportProblem_;
    std::optional<HardwareCounters> pinnedReport_;
    LatestJob job_;
};

} // namespace warpdesk

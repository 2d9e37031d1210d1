#pragma once

#include "core/launch/protocol/profile_figures.h"
#include "ui/workspace/device_job.h"
#include "ui/workspace/launches.h"

namespace warpdesk {

/// Runs the launch when asked to, never by itself, and keeps the last results and the pinned ones.
class Runner : public QObject {
    Q_OBJECT
public:
    explicit Runner(Workspace& workspace);

    void run();
    /// And reads the GPU's counters.
    void runWithCounters();
    /// Whatever device is chosen.
    void runOnEmulator();
    /// On every device of every host that can take the subject.
    void runEverywhere();
    [[nodiscard]] DeviceJob& job() { return job_; }

    /// One for each device. Empty unless the last run was of the subject.
    [[nodiscard]] QList<Run> runs() const;
    /// The one of those whose buffers are on show, or null.
    [[nodiscard]] const Run* selected() const;
    [[nodiscard]] qsizetype selectedIndex() const { return selected_; }
    void select(qsizetype index);
    /// Why the results no longer match what Run would give; empty if they do.
    [[nodiscard]] const QString& staleness() const { return staleness_; }
    [[nodiscard]] bool isOfCurrentSource() const { return origin_.isCurrentIn(workspace_.builder); }

    /// The buffer on show, or null.
    [[nodiscard]] const RunBuffer* buffer() const;
    void selectBuffer(int argument);

    /// Later runs of the subject are verified and timed against the selected one.
    void pinBaseline();
    void unpinBaseline();
    [[nodiscard]] const Run* baseline() const;

    /// Of the subject's last run on the emulator, be it of a kernel or of the program.
    [[nodiscard]] QList<LineProfile> profile() const;
    [[nodiscard]] bool isProfileOfCurrentSource() const;
    [[nodiscard]] QString profileStaleness() const;
    void showProfileOfProgram(const Origin& origin, const QList<LineProfile>& profile);
    [[nodiscard]] ProfileMetric metric() const { return metric_; }
    void setMetric(ProfileMetric metric);

Q_SIGNALS:
    /// There are new `runs`, or another subject.
    void runsChanged();
    /// Another run is `selected`. It also follows `runsChanged`.
    void selectedChanged();
    /// Another `buffer` is on show. It also follows `selectedChanged`.
    void bufferChanged();
    void baselineChanged();
    void stalenessChanged();
    void finished();
    /// There is a new `profile`, or `metric` has changed.
    void profileChanged();

private:
    enum class Way { Plain, Everywhere, WithCounters, OnEmulator };

    void start(Way way);
    void accept(const QList<Run>& runs, const Origin& origin, const LaunchSpec& launch);
    [[nodiscard]] QString whyStale() const;
    void updateStaleness();

    Workspace& workspace_;
    QList<Run> runs_;
    Origin origin_;
    LaunchSpec launch_;
    QString staleness_;
    qsizetype selected_ = 0;
    int argument_ = -1;
    std::optional<Run> baseline_;
    Origin baselineOrigin_;
    std::optional<std::pair<Origin, QList<LineProfile>>> programProfile_;
    ProfileMetric metric_ = ProfileMetric::Instructions;
    DeviceJob job_;
};

} // namespace warpdesk

#pragma once

#include "core/sweep/sweep.h"
#include "ui/workspace/device_job.h"

namespace warpdesk {

/// Sweeps the launch over its axes, and keeps the trials of the last sweep.
class Sweeper : public QObject {
    Q_OBJECT
public:
    enum class Reach {
        CompileOnly,
        ChosenDevice,
        AllHosts, ///< Each host that has the same model of device.
    };

    explicit Sweeper(Workspace& workspace);

    void start(Reach reach);
    [[nodiscard]] DeviceJob& job() { return job_; }
    /// The chosen device's host first.
    [[nodiscard]] DeviceJob::Hosts hostsWithSameDevice() const;

    /// As far as it has come. Null unless the last sweep was of the subject's selected kernel.
    [[nodiscard]] const Sweep* sweep() const;
    [[nodiscard]] bool isStale() const { return sweep() != nullptr && !origin_.isCurrentIn(workspace_.builder); }
    /// Makes that trial's values the subject's options and launch. An instance of a template is selected once it is
    /// built.
    void apply(qsizetype trial);

Q_SIGNALS:
    /// `sweep` or `isStale` may have changed.
    void sweepChanged();

private:
    void selectAppliedInstance();

    Workspace& workspace_;
    std::optional<Sweep> sweep_;
    Origin origin_;
    QString kernel_;
    QString appliedInstance_; ///< Until it is selected.
    DeviceJob job_;
};

} // namespace warpdesk

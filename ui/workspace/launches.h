#pragma once

#include "core/launch/spec/formulas.h"
#include "core/run/run.h"
#include "ui/workspace/signatures.h"
#include "ui/workspace/workspace.h"

namespace warpdesk {

struct DeviceChoice {
    QString host; ///< A remote's name; empty for this machine.
    RunDevice device;

    [[nodiscard]] QString title() const;
    bool operator==(const DeviceChoice&) const = default;
};

/// What Run would launch: the selected kernel of the subject, with its launch, on the chosen device.
class Launches : public QObject {
    Q_OBJECT
public:
    Launches(Workspace& workspace, QSettings& settings);

    /// On all hosts, those that can take the subject.
    [[nodiscard]] QList<DeviceChoice> devices() const;
    [[nodiscard]] std::optional<DeviceChoice> device() const;
    /// Also makes it the device that JIT and OpenCL builds use.
    void selectDevice(const DeviceChoice& choice);

    /// The selected kernel, or null.
    [[nodiscard]] const Kernel* kernel() const;
    [[nodiscard]] Signatures& signatures() { return signatures_; }
    /// Calls `use` once the kernel's signature is current, unless another kernel has been selected by then.
    void whenSignatureIsRead(const QObject& context, const std::function<void()>& use);
    /// The stored launch of the kernel or else a default one. Once its signature is known, it has one argument for
    /// each parameter.
    [[nodiscard]] LaunchSpec spec() const;
    /// Whether `spec` is still the default one, be it stored or not.
    [[nodiscard]] bool isMadeUp() const;
    [[nodiscard]] FormulaNames namesFor(const LaunchSpec& launch) const;
    /// Nothing while the kernel has the default one.
    [[nodiscard]] std::optional<LaunchSpec> storedSpec() const;
    /// The same with numbers for the formulas of its shape; also nothing if they cannot be worked out.
    [[nodiscard]] std::optional<LaunchSpec> storedShape() const;
    void changeSpec(const std::function<void(LaunchSpec&)>& change);
    /// Stores the launch even if it is still the default one, so that a project file gets it too.
    void keepSpec();
    void resetSpec();
    [[nodiscard]] SweepPlan sweepPlan() const;
    void setSweepPlan(const SweepPlan& plan);
    /// Stores the launch of another instance of the kernel's template, and the kernel's sweep with it. The kernel's own
    /// are dropped unless `keepsOwn`.
    void storeForInstance(const LaunchSpec& launch, bool keepsOwn);

    /// What is wrong with the kernel's launch form, whose values are then not those of `spec`. Nothing may run.
    [[nodiscard]] std::optional<Error> formProblem() const;
    void setFormProblem(const QString& problem);

    /// Where the launch's relative paths start.
    [[nodiscard]] QString folder() const;
    /// Where to offer to save results. Unlike that, it exists also for a document that was never saved.
    [[nodiscard]] QString folderForResults() const;
    /// There must be a subject.
    [[nodiscard]] RunRequest request() const;

Q_SIGNALS:
    /// `devices` or `device` may have changed.
    void devicesChanged();
    /// `kernel` may have changed, or its build, signature, launch, sweep or `formProblem`.
    void launchChanged();

private:
    /// The subject, and the demangled name of its kernel.
    using Selection = std::pair<QPointer<Document>, QString>;

    [[nodiscard]] Selection selection() const;
    /// There must be a selected kernel.
    [[nodiscard]] LaunchSpec defaultSpec() const;
    /// Among the subject's launches; -1 for none.
    [[nodiscard]] qsizetype storedIndex() const;
    /// The same, but -1 too for a launch that other kernels share.
    [[nodiscard]] qsizetype ownIndex() const;
    /// The host may not have it.
    [[nodiscard]] DeviceId wantedDevice() const;

    Workspace& workspace_;
    QSettings& settings_;
    Signatures signatures_;
    QString formProblem_;
    Selection formProblemIsOf_;
};

} // namespace warpdesk

#pragma once

#include "core/counters/hardware_counters.h"
#include "core/launch/data/argument.h"
#include "core/launch/protocol/device_kind.h"
#include "core/launch/protocol/finding.h"
#include "core/launch/protocol/timing.h"
#include "core/launch/spec/launch_spec.h"
#include "core/ptx/source_map.h"
#include "core/run/kernel_types.h"

namespace warpdesk {

/// Something that runs kernels.
struct RunDevice {
    using Kind = DeviceKind;

    Kind kind = Kind::Emulator;
    int ordinal = 0;
    QString name;

    [[nodiscard]] DeviceId identity() const { return {kind, ordinal}; }
    [[nodiscard]] QString id() const { return deviceId(kind, ordinal); }
    bool operator==(const RunDevice&) const = default;
};

/// The devices that can take a file in that language, the default first.
[[nodiscard]] QList<RunDevice> devicesFor(Language language, const Environment& environment);
/// By its id; with none, the default device.
[[nodiscard]] Result<RunDevice> findDevice(std::optional<DeviceId> id, Language language,
                                           const Environment& environment);

/// Whether one name is a shorter spelling of the other, or the same.
[[nodiscard]] bool mayBeSameKernel(const QString& one, const QString& other);

/// A launch that suits most kernels of that signature: enough to fill a GPU, and soon done on the emulator.
[[nodiscard]] LaunchSpec defaultLaunch(const Kernel& kernel, const Signature& signature);

struct RunRequest {
    BuildRequest build; ///< Its options name the device.
    LaunchSpec launch;
    QString folder; ///< Where the launch's relative paths start.
    bool isTimed = true;
    /// Arguments, by number or name, that the caller means to keep. One that is no buffer is refused before the launch.
    QStringList wantedBuffers;
    bool usesRecordedCode = false; ///< `build` is of the code in the launch's capture.
    bool wantsCounters = false;
};

/// The shape that a kernel was launched in.
struct Geometry {
    Dim3 grid;
    Dim3 block;
    std::optional<int> minGridSize; ///< The fewest blocks that fill the device, where the device chose the block.
    qint64 extraThreads = 0;        ///< Added by rounding up.
    bool isGuarded = false;
    bool canGuard = false;
    qint64 dynamicSharedBytes = 0;
};

struct RunBuffer {
    int argument = 0; ///< Its index in the launch. The buffers that structs point to come after the parameters.
    QString name;
    Array array; ///< As the kernel left it.
    ArraySummary summary;
    bool isChanged = false;
    qint64 fingerprint = 0; ///< By which a worker knows a changed buffer.
    QString number;         ///< As the user counts: "2", or "2.0" for a field.
};

struct Verification {
    int argument = 0;
    QString against; ///< A file's name, "the baseline" or a device.
    Comparison comparison;
    QString name; ///< The buffer's, as is the number.
    QString number;
};

/// What a run looked for and what it did not, so that no finding is not taken for a proof.
struct Coverage {
    QStringList checked;
    QStringList unchecked;
};

struct LineProfile {
    SourceLine source; ///< In one of the user's files; for PTX, the line itself.
    Counters counters;
    QList<PtxLineCounters> accesses; ///< Those of its instructions that have a worst access.
};

struct CountedLaunch {
    HardwareCounters counters;
    QByteArray report; ///< The .ncu-rep file.
};

/// One launch on one device, as far as it came.
struct Run {
    std::optional<RunDevice> device;
    QString host; ///< The remote's name; empty for this machine.
    std::shared_ptr<const Build> build;
    QString kernel; ///< Demangled.
    QString symbol;
    std::optional<Geometry> geometry;
    QList<RunBuffer> buffers;
    QString output;
    std::optional<Timing> timing; ///< Never the emulator's.
    QList<Verification> verifications;
    QList<LineProfile> profile;                         ///< The emulator's, by file and line.
    QList<PtxLineCounters> ptxProfile;                  ///< The same by line of the PTX that was run.
    std::optional<Result<CountedLaunch>> countedLaunch; ///< If counters were wanted, and the launch succeeded.
    std::optional<int> multiprocessors;                 ///< Of a GPU.
    Coverage coverage;

    Diagnostics diagnostics; ///< The launch's own, and the build's errors if there was nothing to launch.
    Log log;
    std::optional<ErrorKind> failure;

    [[nodiscard]] bool ok() const { return !failure; }
    /// Null if there are none.
    [[nodiscard]] const HardwareCounters* counters() const {
        return countedLaunch && *countedLaunch ? &(*countedLaunch)->counters : nullptr;
    }
    /// "cuda:0", or "cuda:0 on gpubox".
    [[nodiscard]] QString place() const;
    void fail(const Error& error);
    /// A mismatch fails the run, and so do buffers that cannot be compared.
    void addVerification(const RunBuffer& buffer, const QString& against, const Result<Comparison>& comparison);
};

/// Builds for the device, checks the launch against every limit, runs it, times it and verifies it.
[[nodiscard]] Run runKernel(const RunRequest& request, const BuildContext& context);

/// Compares each buffer with the same one of `reference`. A mismatch fails the run.
void verifyAgainst(const Run& reference, const QString& referenceName, const Tolerance& tolerance, Run& run);

/// How many times faster than the reference.
struct SpeedUp {
    double kernel = 0;
    double withTransfers = 0;
};
/// Nothing unless both were timed.
[[nodiscard]] std::optional<SpeedUp> speedUp(const Run& run, const Run& reference);
/// What the speed-ups of several runs are over: the first that succeeded and was timed. Null if there is none.
[[nodiscard]] const Run* timingReference(const QList<Run>& runs);

/// Runs on each device of each context in turn, and verifies each against the first that succeeded.
[[nodiscard]] QList<Run> runEverywhere(const RunRequest& request, const QList<BuildContext>& contexts);

} // namespace warpdesk

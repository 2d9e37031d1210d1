#pragma once

#include "core/launch/protocol/launch_call.h"
#include "core/launch/protocol/launch_client.h"
#include "core/launch/spec/formulas.h"
#include "core/run/run.h"

/// The steps of runKernel, for callers that launch many builds with the same arguments.
namespace warpdesk {

/// A request built for one device.
struct DeviceBuild {
    RunDevice device;
    PreparedRequest prepared; ///< With the options as the device needs them.
    std::shared_ptr<const Build> build;

    /// The user chose the target, so the emulator refuses what that GPU would. Otherwise it only warns.
    [[nodiscard]] bool namesTarget() const { return !prepared.request.options.architectures.isEmpty(); }
    [[nodiscard]] FormulaNames namesFor(const LaunchSpec& launch) const;
};

/// Whether `buildFor` needs the device's own compiler, and so its machine.
[[nodiscard]] bool buildsOnDevice(const RunDevice& device, const BuildRequest& request, const Environment& environment);

/// Builds one target: the first of the request's that the device can run, or its own if the request names none. If it
/// can run none of them, the first is built, and runBuild refuses it. A failure is in the build. Any number of threads
/// may call this at once.
[[nodiscard]] DeviceBuild buildFor(const RunDevice& device, BuildRequest request, const BuildContext& context);

/// The kernel that `name` means, as in LaunchSpec::kernel.
[[nodiscard]] Result<Kernel> kernelToLaunch(const Build& build, const QString& name);
/// With the block, cluster and dynamic shared memory of its kernel's compiled shape, where it sets none of its own.
[[nodiscard]] LaunchSpec withCompiledShape(LaunchSpec launch, const Build& build);
/// As readSignature gives it, for the kernel that `name` means. The build must have succeeded.
[[nodiscard]] Result<Signature> signatureFor(const DeviceBuild& built, const QString& name, const BuildContext& context,
                                             Log& log);

/// What a launch's texts and files stand for. It serves every build whose kernel has the same signature.
struct BoundArguments {
    struct Expectation {
        int argument = 0;
        QString file;
        Array array;
    };

    QList<Argument> arguments;       ///< As in LaunchCall.
    QMap<QString, Argument> symbols; ///< By their names in the PTX.
    QList<Expectation> expected;
    QList<PassedTensorMap> tensorMaps;
    Diagnostics doubts; ///< What could not be checked, or may not be what the user meant.
};

/// With numbers for the formulas in its arguments and symbols.
[[nodiscard]] Result<LaunchSpec> withValuesWorkedOut(LaunchSpec launch, const FormulaNames& names);
/// Reads the launch's arguments, symbols and expected results. The build must have succeeded.
[[nodiscard]] Result<BoundArguments> bindArguments(const DeviceBuild& built, const Signature& signature,
                                                   const LaunchSpec& given, const QString& folder);

/// The index of the buffer with that number or name.
[[nodiscard]] Result<int> bufferNumbered(const QString& number, const QList<Argument>& arguments);

/// A run that has come as far as its build.
[[nodiscard]] Run runOf(const DeviceBuild& built, const BuildContext& context);

/// The first steps of runKernel. The rest is of use only if the run is still ok.
struct BoundBuild {
    Run run;
    DeviceBuild built;
    BoundArguments bound;
};
[[nodiscard]] BoundBuild buildAndBind(const RunRequest& request, const BuildContext& context);

[[nodiscard]] LaunchClient clientFor(const DeviceBuild& built, const BuildContext& context);
/// What runBuild does before it launches, but for the limits of a GPU, which a debug build may well pass.
[[nodiscard]] Result<LaunchCall> loadForDebugging(BoundBuild& ready, const LaunchSpec& launch, LaunchClient& client,
                                                  const BuildContext& context);

struct RunMode {
    enum class Timed {
        No,
        Quickly, ///< Only in the launch's cache state, for a tenth of a second or so.
        Fully,
    };

    Timed timed = Timed::Fully;
    /// An earlier run with the same arguments. A buffer that comes out as it did there is not sent back, and shares
    /// its bytes with it. Comparing the others is left to verifyAgainst.
    const Run* baseline = nullptr;
    bool standsForTarget = true; ///< The emulator holds the launch to the limits of the build's GPU.
    bool wantsCounters = false;
    std::optional<double> hopelessSeconds; ///< As in TimingPlan.
};

/// Checks the launch against every limit, runs it, times it and verifies it against `bound.expected`. Of `launch`, the
/// texts that `bound` was made from are not read. A build that failed gives a failed run with its errors.
/// The device's worker keeps the inputs, so that the next run with the same ones neither sends nor generates them.
[[nodiscard]] Run runBuild(const DeviceBuild& built, const LaunchSpec& launch, const BoundArguments& bound,
                           const RunMode& mode, const BuildContext& context);

} // namespace warpdesk

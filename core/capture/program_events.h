#pragma once

#include "core/arch/architecture.h"
#include "core/base/diagnostic.h"
#include "core/base/version.h"
#include "core/launch/protocol/finding.h"
#include "core/launch/protocol/profile.h"
#include "core/launch/spec/launch_spec.h"

/// What passes between Warpdesk and its library in the user's program. The library appends frames to a file, which
/// outlasts a crash and serves all processes of the program.
namespace warpdesk {

/// Names the file that holds the ProgramSettings.
constexpr auto programSettingsVariable = "WARPDESK_PROGRAM";
/// Later launches are only counted, unless they are captured.
constexpr qint64 maxListedLaunches = 10'000;

/// Which launches to record.
struct CaptureFilter {
    QString folder; ///< Empty: none.
    QString kernel; ///< A regular expression that the demangled name must hold.
    qint64 skip = 0;
    std::optional<qint64> count;
    std::optional<int> mostAlike; ///< Of one kernel in one shape.
    qint64 totalBytes = qint64{8} << 30;
    WD_FIELDS(folder, kernel, skip, count, mostAlike, totalBytes)
};

struct ProgramSettings {
    QString eventsFile;
    Architecture architecture; ///< Of the GPU that the emulator stands for.
    Version release;           ///< Of the program's CUDA.
    Checks checks = Checks::All;
    CaptureFilter capture;
    QStringList cuptiLibraries; ///< To try, in order.
    WD_FIELDS(eventsFile, architecture, release, checks, capture, cuptiLibraries)
};

/// The calls under way in the program's own file, as addresses within it, the innermost first.
using CallStack = QList<qint64>;

struct ModuleEvent {
    qint64 id = 0;
    QList<QByteArray> ptx; ///< Several are linked.
    WD_FIELDS(id, ptx)
};

/// It comes when a launch starts, and again once it is captured or cannot be.
struct LaunchEvent {
    qint64 id = 0;
    QString kernel;
    Dim3 grid;
    Dim3 block;
    qint64 dynamicSharedBytes = 0;
    CallStack site;
    QString capture;
    QString whyNotCaptured;
    WD_FIELDS(id, kernel, grid, block, dynamicSharedBytes, site, capture, whyNotCaptured)
};

struct KernelFinding {
    Finding finding;
    std::optional<int> parameter; ///< The one that points to the start of the allocation.
    CallStack memorySite;         ///< Where that was allocated, or freed.
    WD_FIELDS(finding, parameter, memorySite)
};

struct FindingsEvent {
    qint64 module = 0;
    LaunchEvent launch;
    QList<KernelFinding> findings;
    WD_FIELDS(module, launch, findings)
};

struct HostFinding {
    Severity severity = Severity::Error;
    QString code;
    QString message;
    QString hint;
    CallStack site;
    QString otherMessage;
    CallStack otherSite;
    QString onlyIfResultIsDropped; ///< A function's name. The finding holds only if the site ignores what that returns.
    WD_FIELDS(severity, code, message, hint, site, otherMessage, otherSite, onlyIfResultIsDropped)
};

/// What was counted since the last one for that module.
struct ProfileEvent {
    qint64 module = 0;
    QList<PtxLineCounters> lines;
    WD_FIELDS(module, lines)
};

struct ProgramEvent {
    std::optional<ModuleEvent> module;
    std::optional<LaunchEvent> launch;
    std::optional<FindingsEvent> findings;
    std::optional<HostFinding> hostFinding;
    std::optional<ProfileEvent> profile;
    qint64 unlistedLaunches = 0;
    QList<CheckLimit> limits;
    WD_FIELDS(module, launch, findings, hostFinding, profile, unlistedLaunches, limits)
};

} // namespace warpdesk

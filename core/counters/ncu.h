#pragma once

#include "core/base/diagnostic.h"
#include "core/counters/hardware_counters.h"
#include "core/launch/protocol/counters_call.h"
#include "core/os/process.h"

/// Running Nsight Compute's command line. Its report's format may change, so only `ncu` itself reads that.
namespace warpdesk {

constexpr auto ncuReportEnding = ".ncu-rep";
/// Each takes two more calls of `ncu`.
constexpr qsizetype maxLaunchesWithLines = 16;

[[nodiscard]] inline bool isNcuReportPath(const QString& path) {
    return path.endsWith(ncuReportEnding);
}

/// WARPDESK_NCU, else that of a toolkit, of an installation of its own, or on PATH.
[[nodiscard]] Result<QString> findNcu();

/// Starts `worker` under ncu, sends it the frames, and profiles the first kernel that it launches.
[[nodiscard]] Result<CountersCall::Reply> profileWorker(const QString& worker, const QList<QByteArray>& frames);

struct NcuReport {
    QList<HardwareCounters> launches;
    Diagnostics notes;
};

/// Needs no GPU. With a `kernel`, only its launches are read.
[[nodiscard]] Result<NcuReport> readNcuReport(const QString& path, const QString& kernel, const RunLimits& limits);

} // namespace warpdesk

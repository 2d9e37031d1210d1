#pragma once

#include "core/base/child_process.h"

#include <QElapsedTimer>

#include <chrono>
#include <functional>
#include <optional>

namespace warpdesk {

struct Progress {
    QString activity;               ///< "Timing the kernel".
    std::optional<double> fraction; ///< From 0 to 1, where known.
    WD_FIELDS(activity, fraction)
};

using ProgressObserver = std::function<void(const Progress&)>;

/// What bounds one call of a tool.
struct RunLimits {
    std::chrono::milliseconds timeout = std::chrono::minutes(5);
    std::stop_token stop;
    qint64 maxOutputBytes = qint64{512} << 20;
    ProgressObserver onProgress; ///< May be empty.
};

/// One step of a job, as the Log shows it.
struct LogEntry {
    QString title;
    QString command;
    QString folder; ///< Where the command ran.
    QString output;
    double seconds = 0;
    bool reused = false; ///< The step's input had not changed, so this is its earlier run.
};

using Log = QList<LogEntry>;

[[nodiscard]] inline double secondsOf(const QElapsedTimer& clock) {
    return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

struct ProcessResult {
    int exitCode = 0;
    QByteArray output;
    QByteArray errors;
    double seconds = 0;

    /// Both streams, for a tool that writes its messages to either.
    [[nodiscard]] QString messages() const { return QString::fromUtf8(output + errors); }
};

/// Runs a command to its end. Any exit code is a result; a crash, a time-out, a stop and a flood are Errors.
[[nodiscard]] Result<ProcessResult> run(const Command& command, const RunLimits& limits);

/// The same, with an entry in `log` however it ends. The entry holds the tool's messages.
[[nodiscard]] Result<ProcessResult> runLogged(const QString& title, const Command& command, const RunLimits& limits,
                                              Log& log);

[[nodiscard]] Error timeoutError(const QString& tool, std::chrono::milliseconds timeout);
[[nodiscard]] Error crashError(const QString& tool, const ExitStatus& status, const QByteArray& lastWords);

} // namespace warpdesk

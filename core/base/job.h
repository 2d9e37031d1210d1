#pragma once

#include "core/base/fields.h"

#include <QElapsedTimer>
#include <QList>
#include <QString>

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

// What bounds a piece of work, and what it tells of itself.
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

} // namespace warpdesk

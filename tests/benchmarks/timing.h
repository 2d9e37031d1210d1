#pragma once

#include "core/os/files.h"
#include "core/os/process.h"

#include <QFile>

#include <algorithm>

#include <malloc.h>

namespace warpdesk::test {

template <typename Work>
[[nodiscard]] double secondsTakenBy(const Work& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return secondsOf(clock);
}

[[nodiscard]] inline double median(QList<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// "VmRSS" is what the process holds now, "VmHWM" the most that it has held.
[[nodiscard]] inline double residentBytes(const char* field) {
    const QString status = toString(readFile("/proc/self/status").value());
    return status.section(field, 1).simplified().section(' ', 1, 1).toDouble() * 1024;
}

/// Gives what is resident now, from which "VmHWM" counts again.
inline double resetPeakOfMemory() {
    ::malloc_trim(0);
    if (QFile marks("/proc/self/clear_refs"); !marks.open(QIODevice::WriteOnly) || marks.write("5") != 1)
        qFatal("The peak of memory cannot be reset.");
    return residentBytes("VmRSS");
}

} // namespace warpdesk::test

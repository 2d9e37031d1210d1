#pragma once

#include <QByteArrayList>
#include <QString>

namespace warpdesk::test {

/// The process ids in a file, one on each line.
[[nodiscard]] QList<int> idsIn(const QString& path);
/// The fields of /proc/PID/stat from the state on.
[[nodiscard]] QByteArrayList statOf(int pid);
/// A zombie has ended; reaping an orphan is up to the system.
[[nodiscard]] bool isRunning(int pid);

} // namespace warpdesk::test

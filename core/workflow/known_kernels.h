#pragma once

#include <QCache>
#include <QStringList>

#include <mutex>

namespace warpdesk {

/// The symbols of the kernels that nvcc last found in each file. Any thread may use it.
class KnownKernels {
public:
    void remember(const QString& path, const QStringList& symbols) {
        const std::scoped_lock lock(mutex_);
        byPath_.insert(path, new QStringList(symbols));
    }

    [[nodiscard]] QStringList of(const QString& path) {
        const std::scoped_lock lock(mutex_);
        const QStringList* symbols = byPath_.object(path);
        return symbols != nullptr ? *symbols : QStringList();
    }

private:
    std::mutex mutex_;
    QCache<QString, QStringList> byPath_;
};

} // namespace warpdesk

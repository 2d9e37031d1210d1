#pragma once

#include "core/base/job.h"
#include "core/base/result.h"

#include <QCache>
#include <QCborValue>
#include <QCryptographicHash>

#include <mutex>

namespace warpdesk {

[[nodiscard]] inline QByteArray digest(QByteArrayView bytes) {
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1);
}

/// The recent results of one stage of the pipeline, by a digest of its input. Any thread may use it.
/// `Value` tells its size with `bytes()`.
template <typename Value>
class StageCache {
public:
    /// Calls `compute(log)` unless this input was seen before. Errors are not kept.
    template <typename Compute>
    [[nodiscard]] Result<Value> get(const QCborValue& input, Log& log, const Compute& compute) {
        return get(input, log, compute, [](const Value&) { return true; });
    }

    /// For a stage that reads more than its input. An earlier result serves only if `isCurrent(result)`.
    template <typename Compute, typename IsCurrent>
    [[nodiscard]] Result<Value> get(const QCborValue& input, Log& log, const Compute& compute,
                                    const IsCurrent& isCurrent) {
        const QByteArray key = digest(QCborValue(input).toCbor());
        if (const std::optional<Entry> entry = find(key); entry && isCurrent(entry->value)) {
            for (const LogEntry& step : entry->log)
                log.emplace_back(step).reused = true;
            return entry->value;
        }
        Log steps;
        Result<Value> value = compute(steps);
        log.append(steps);
        if (const std::scoped_lock lock(mutex_); value)
            entries_.insert(key, new Entry{*value, steps}, costOf(*value, steps));
        return value;
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

private:
    struct Entry {
        Value value;
        Log log;
    };
    static constexpr qsizetype budgetBytes = qsizetype{128} << 20;
    static constexpr qsizetype maxEntries = 64;

    [[nodiscard]] std::optional<Entry> find(const QByteArray& key) {
        const std::scoped_lock lock(mutex_);
        const Entry* entry = entries_.object(key);
        return entry != nullptr ? std::optional(*entry) : std::nullopt;
    }

    [[nodiscard]] static qsizetype costOf(const Value& value, const Log& log) {
        qsizetype bytes = value.bytes();
        for (const LogEntry& step : log)
            bytes += step.output.size() * qsizetype{sizeof(QChar)};
        return std::max(bytes, budgetBytes / maxEntries);
    }

    std::mutex mutex_;
    QCache<QByteArray, Entry> entries_{budgetBytes};
};

} // namespace warpdesk

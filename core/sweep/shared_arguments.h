#pragma once

#include "core/run/run_build.h"

#include <mutex>

namespace warpdesk {

/// Reads a launch's files once for all the builds whose kernel has the same signature. A macro can change that without
/// changing any size, so it is read for each instance and set of macros, unless the symbol alone tells all the types.
class SharedArguments {
public:
    /// `folder` is where the launch's relative paths start.
    explicit SharedArguments(QString folder) : folder_(std::move(folder)) {}

    /// Any thread may call it.
    [[nodiscard]] Result<BoundArguments> boundFor(const DeviceBuild& built, const LaunchSpec& given,
                                                  const BuildContext& context);

private:
    QString folder_;
    std::mutex mutex_;
    std::tuple<QString, QStringList, QList<std::pair<QString, qint64>>> signatureIsOf_;
    Signature signature_;
    std::optional<std::tuple<Signature, QStringList, QMap<QString, QString>>> boundFor_;
    BoundArguments bound_;
};

} // namespace warpdesk

#pragma once

#include "core/base/result.h"

#include <QJsonObject>

/// Files that hold one JSON object, whose "format" counts from 1.
namespace warpdesk {

/// Refuses a format after `newestFormat`.
[[nodiscard]] Result<QJsonObject> readVersionedJson(const QString& path, int newestFormat, qint64 maxBytes);
/// Whether a later version of Warpdesk wrote the file, which must then be left as it is.
[[nodiscard]] bool isNewerFormat(const QString& path, int newestFormat, qint64 maxBytes);

} // namespace warpdesk

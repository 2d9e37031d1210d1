#pragma once

#include <QStringList>

#include <stop_token>

namespace warpdesk {

/// The `most` paths that fit the query best, the best first. A path fits if it has the letters of each of the query's
/// words in their order, whatever their case. Letters count for more in the file's name, side by side, and at the start
/// of a word. An empty query keeps the paths' order.
[[nodiscard]] QStringList bestPaths(const QStringList& paths, const QString& query, qsizetype most,
                                    const std::stop_token& stop = {});

} // namespace warpdesk

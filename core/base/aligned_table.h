#pragma once

#include <QStringList>

namespace warpdesk {

/// Rows with their columns lined up.
[[nodiscard]] QByteArray alignedTable(const QList<QStringList>& rows, const QString& indent = {});

} // namespace warpdesk

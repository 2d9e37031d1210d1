#pragma once

#include <QWidget>

namespace warpdesk {

/// Asks without blocking. A name that is typed with no ending gets that of the chosen filter.
void askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion, const QStringList& filters,
                    const std::function<void(const QString& path)>& save);

} // namespace warpdesk

#pragma once

#include <QSettings>

namespace warpdesk {

// The settings that both a menu or the program's start and the settings dialog need.

void restoreTheme(const QSettings& settings);
/// Applies and stores it.
void chooseTheme(QSettings& settings, bool isDark);

[[nodiscard]] bool reopensWorkspace(const QSettings& settings);
void setReopensWorkspace(QSettings& settings, bool reopens);

} // namespace warpdesk

#include "ui/shell/stored_choices.h"

#include "ui/theme/theme.h"

namespace warpdesk {
namespace {

constexpr auto darkThemeKey = "darkTheme";
constexpr auto reopenKey = "reopenWorkspace";

} // namespace

void restoreTheme(const QSettings& settings) {
    applyTheme(settings.value(darkThemeKey, theme().isDark).toBool());
}

void chooseTheme(QSettings& settings, bool isDark) {
    applyTheme(isDark);
    settings.setValue(darkThemeKey, isDark);
}

bool reopensWorkspace(const QSettings& settings) {
    return settings.value(reopenKey, true).toBool();
}

void setReopensWorkspace(QSettings& settings, bool reopens) {
    settings.setValue(reopenKey, reopens);
}

} // namespace warpdesk

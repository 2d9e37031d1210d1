#pragma once

#include "core/base/diagnostic.h"
#include "ui/theme/theme.h"

#include <QIcon>

namespace warpdesk {

/// resources/icons/<name>.svg, drawn in a colour of whatever the theme is at the time.
[[nodiscard]] QIcon icon(const QString& name, QColor Theme::* colour = &Theme::text);
[[nodiscard]] QIcon icon(Severity severity);
[[nodiscard]] QColor Theme::* colourOf(Severity severity);

} // namespace warpdesk

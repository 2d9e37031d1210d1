#pragma once

#include <QFont>

class QSettings;

namespace warpdesk {

/// How all code views look and behave.
struct EditorPreferences {
    static constexpr int minFontSize = 5;
    static constexpr int maxFontSize = 48;
    static constexpr int maxTabWidth = 16;

    QString fontFamily; ///< Empty: the system's fixed-pitch font.
    int fontSize = 0;   ///< In points. 0: that of the menus.
    int tabWidth = 4;
    bool showsWhitespace = false;
    bool completesUnasked = true;

    [[nodiscard]] static EditorPreferences read(const QSettings& settings);
    /// Writes only what differs from `before`, so that another window's changes stay.
    void write(QSettings& settings, const EditorPreferences& before) const;
};

/// Like the theme, these belong to the application.
[[nodiscard]] EditorPreferences editorPreferences();
void applyEditorPreferences(const EditorPreferences& preferences);
[[nodiscard]] QFont editorFont();

} // namespace warpdesk

#pragma once

#include <QDialog>

class QSettings;

namespace warpdesk {

/// The settings that belong to no document. Each takes effect, and is stored, as it is changed.
class SettingsDialog : public QDialog {
    Q_OBJECT
public:
    SettingsDialog(QSettings& settings, QWidget* parent);
};

} // namespace warpdesk

#pragma once

#include "core/launch/signature.h"
#include "ui/panels/launch_settings.h"
#include "ui/panels/panel.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace warpdesk {

class ArgumentEditor;

/// The launch of the selected kernel, as a form made from its signature.
class LaunchPanel : public Panel {
    Q_OBJECT
public:
    explicit LaunchPanel(Workspace& workspace);

private:
    struct SettingRow {
        LaunchSetting setting;
        QLineEdit* field = nullptr;
        QLabel* problem = nullptr;
        QFormLayout* form = nullptr;
    };

    void refresh() override;
    [[nodiscard]] QFormLayout* addGrouping();
    [[nodiscard]] QFormLayout* addMore();
    void addSettings(LaunchSetting::Section section, QFormLayout& form);
    void makeSlotRows(const Signature& signature);
    void showSettings(const LaunchSpec& launch, bool dropsTyping);
    void change(const std::function<void(LaunchSpec&)>& edit);

    QComboBox* grouping_;
    QCheckBox* guard_;
    QComboBox* checks_;
    QComboBox* cache_;
    QList<SettingRow> settings_;
    QFormLayout* slotRows_;
    QFormLayout* expectedRows_;

    std::tuple<Signature, QString> shownSlots_; ///< With the folder that their paths count from.
    QList<ArgumentEditor*> arguments_;
    QMap<QString, ArgumentEditor*> symbols_;
    QMap<QString, QLineEdit*> expected_;
};

} // namespace warpdesk

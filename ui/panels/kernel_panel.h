#pragma once

#include "ui/panels/panel.h"

class QTreeWidget;

namespace warpdesk {

/// The selected kernel's figures, how they changed with the last build, and its signature.
class KernelPanel : public Panel {
    Q_OBJECT
public:
    explicit KernelPanel(Workspace& workspace);

    /// The text beside a label such as "Registers", and its change; for tests and screen readers alike.
    [[nodiscard]] QString figure(const QString& label) const;
    [[nodiscard]] QString change(const QString& label) const;

private:
    void refresh() override;
    void addHeading(const QString& text);
    void addResources(const Resources& now, const std::optional<Resources>& before);
    void addSignature(const Kernel& kernel);

    QTreeWidget* table_;
    QLabel* origin_;
};

} // namespace warpdesk

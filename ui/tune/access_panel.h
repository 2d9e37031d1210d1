#pragma once

#include "core/run/run.h"
#include "ui/widgets/panel.h"

class QComboBox;

namespace warpdesk {

class AccessGrid;

/// How the line at the cursor, or else the most wasteful one, used banks and sectors in the emulator's last run.
class AccessPanel : public Panel {
    Q_OBJECT
public:
    explicit AccessPanel(Workspace& workspace);

private:
    void refresh() override;
    void showAccess(const QList<LineProfile>& profile, const SourceLine& source, const AccessSample& sample);

    QComboBox* choice_;
    QLabel* headline_;
    QLabel* words_;
    AccessGrid* grid_;
    QLabel* legend_;
};

} // namespace warpdesk

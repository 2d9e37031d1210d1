#pragma once

#include "ui/widgets/panel.h"

#include <array>

class QSpinBox;
class QTableWidget;

namespace warpdesk {

struct DebugStop;

/// A map of the stop's block: a row for each warp, whose lanes have the colour of the line that they are on.
class ThreadsPanel : public Panel {
    Q_OBJECT

public:
    explicit ThreadsPanel(Workspace& workspace);

private:
    void refresh() override;
    void fillWarp(int warp, const DebugStop& stop);

    std::array<QSpinBox*, 3> block_{};
    QTableWidget* map_;
};

} // namespace warpdesk

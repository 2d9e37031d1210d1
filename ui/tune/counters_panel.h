#pragma once

#include "ui/widgets/panel.h"

class QComboBox;
class QTreeWidget;

namespace warpdesk {

class RooflineChart;
struct HardwareCounters;

/// What Nsight Compute measured: the launch against the GPU's peaks and the pinned launch, and the stalls by line.
class CountersPanel : public Panel {
    Q_OBJECT
public:
    explicit CountersPanel(Workspace& workspace);

    [[nodiscard]] QAction& profileAction() const { return *profile_; }
    [[nodiscard]] QAction& emulateAction() const { return *emulate_; }
    void saveReport(const QString& path);

private:
    void addCommands();
    void refresh() override;
    void fillViews();
    void listFigures(const HardwareCounters& counters, const HardwareCounters* pinned);
    void listLines(const HardwareCounters& counters);
    [[nodiscard]] QString whyEmpty() const;

    QAction* profile_;
    QAction* emulate_;
    QAction* pin_;
    QAction* save_;
    QComboBox* launch_;
    QLabel* origin_;
    QTreeWidget* figures_;
    RooflineChart* roofline_;
    QTreeWidget* lines_;
};

} // namespace warpdesk

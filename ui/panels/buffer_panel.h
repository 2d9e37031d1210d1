#pragma once

#include "core/launch/array.h"
#include "ui/panels/panel.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTableView;
class QTabWidget;

namespace warpdesk {

class BufferModel;
class BufferPlot;
class HeatMap;

/// One buffer of the last run, as a table, a line plot and a heat map.
class BufferPanel : public Panel {
    Q_OBJECT
public:
    explicit BufferPanel(Workspace& workspace);

    /// A failure is shown in the panel.
    void save(const QString& path);
    [[nodiscard]] bool isBusy() const { return drawing_.isRunning() || saving_.isRunning(); }

private:
    void refresh() override;
    void showTable(const Array& array, bool goesToElement);
    void draw(const Array& array);
    [[nodiscard]] qint64 columnsFor(const Array& array, bool isPicture) const;

    QComboBox* picker_;
    QTabWidget* views_;
    QSpinBox* columns_;
    QLineEdit* element_;
    BufferModel* model_;
    QTableView* table_;
    BufferPlot* plot_;
    HeatMap* heatMap_;
    /// The bytes are kept, so that no other buffer can come to lie at their address.
    QByteArray drawnBytes_;
    std::tuple<const char*, int, qint64, bool> drawn_;
    LatestJob drawing_;
    LatestJob saving_;
};

} // namespace warpdesk

#pragma once

#include "core/launch/data/compare.h"
#include "ui/widgets/panel.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QTableView;
class QTabWidget;

namespace warpdesk {

class BufferModel;
class BufferPlot;
class HeatMap;
class MismatchBar;

/// One buffer of the last run, as a table, a line plot and a heat map, beside the values that were expected.
class BufferPanel : public Panel {
    Q_OBJECT
public:
    explicit BufferPanel(Workspace& workspace);

    /// A failure is shown in the panel.
    void save(const QString& path);
    [[nodiscard]] bool isBusy() const { return drawing_.isRunning() || saving_.isRunning(); }

private:
    enum class Step { Previous, Next };

    void refresh() override;
    [[nodiscard]] QAction* addStepAction(Step step);
    [[nodiscard]] QAction* addHistoryAction();
    void showWrites();
    void followRunner();
    void stepToMismatch(Step step);
    void goTo(qint64 element);
    void showTable(const Array& array, bool goesToElement);
    void showCurrent(const Array& array);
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
    QList<QAction*> steps_;
    QAction* history_ = nullptr;
    MismatchBar* mismatches_ = nullptr;
    std::optional<qint64> current_; ///< The selected element, where Next Mismatch starts.
    int currentIsOf_ = -1;          ///< The argument of its buffer.
    // `drawn_` identifies the data by its addresses. These two keep that data alive, so the addresses stay unique.
    QByteArray drawnBytes_;
    Comparison drawnComparison_;
    std::tuple<const char*, const char*, const char*, int, qint64, bool> drawn_;
    LatestJob drawing_;
    LatestJob saving_;
};

} // namespace warpdesk

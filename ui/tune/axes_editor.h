#pragma once

#include "core/launch/spec/launch_spec.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace warpdesk {

/// What a sweep varies: a row for each name and its values, and always an empty one to type in. Below them stand
/// its conditions and its budget.
class AxesEditor : public QWidget {
    Q_OBJECT
public:
    AxesEditor();

    /// With the rows that are filled in.
    [[nodiscard]] SweepPlan plan() const;
    void setPlan(const SweepPlan& plan);
    /// Offered as names, before the built-in ones.
    void setTemplateParameters(const QStringList& names);

Q_SIGNALS:
    void edited();

private:
    struct Row {
        QComboBox* name = nullptr;
        QLineEdit* values = nullptr;
    };

    void addRow();
    void showSummary();

    QGridLayout* grid_;
    QList<Row> rows_;
    QStringList names_;
    QLineEdit* conditions_;
    QSpinBox* budget_;
    QLabel* count_;
    QLabel* problem_;
};

} // namespace warpdesk

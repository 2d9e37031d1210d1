#include "ui/tune/axes_editor.h"

#include "core/sweep/sweep.h"
#include "ui/theme/plain_text.h"
#include "ui/widgets/form_fields.h"

#include <QComboBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace warpdesk {

AxesEditor::AxesEditor()
    : grid_(new QGridLayout), names_(builtInAxes()), conditions_(makeField("Conditions", "BM*BN<=8192; BM%TM==0")),
      budget_(new QSpinBox), count_(plainLabel({}, true)), problem_(makeProblemLabel()) {
    grid_->setSpacing(3);
    grid_->setColumnStretch(1, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 4, 2);
    layout->setSpacing(3);
    layout->addLayout(grid_);
    conditions_->setToolTip("Only the variants for which all of these hold are tried. Semicolons part them.");
    budget_->setAccessibleName("Budget");
    budget_->setRange(0, maxSweepVariants);
    budget_->setSpecialValueText("all variants");
    budget_->setSuffix(" variants");
    budget_->setToolTip("Among more variants than this, the sweep searches for the fastest");
    QFormLayout* limits = makeForm();
    limits->setContentsMargins({});
    limits->addRow("Where", conditions_);
    limits->addRow("Try", budget_);
    layout->addLayout(limits);
    layout->addWidget(problem_);
    layout->addWidget(count_);
    layout->addStretch();
    connect(conditions_, &QLineEdit::textEdited, this, &AxesEditor::edited);
    connect(budget_, &QSpinBox::valueChanged, this, &AxesEditor::edited);
    connect(this, &AxesEditor::edited, this, &AxesEditor::showSummary);
    addRow();
    showSummary();
}

void AxesEditor::addRow() {
    const int number = static_cast<int>(rows_.size());
    const Row row{new QComboBox, makeField(fill("Values of axis %1", number + 1), "values, with commas")};
    row.name->setAccessibleName(fill("Name of axis %1", number + 1));
    row.name->setEditable(true);
    row.name->setInsertPolicy(QComboBox::NoInsert);
    row.name->setCompleter(nullptr);
    row.name->addItems(names_);
    row.name->setCurrentIndex(-1);
    row.name->lineEdit()->setPlaceholderText("what to vary");
    row.name->setToolTip("Choose a parameter of the template or a setting, or type the name of a macro");
    row.values->setToolTip("Such as 32,64,128. Write blocks as 16x16,32x8.");
    grid_->addWidget(row.name, number, 0);
    grid_->addWidget(row.values, number, 1);
    if (!rows_.isEmpty())
        setTabOrder(rows_.last().values, row.name);
    setTabOrder(row.name, row.values);
    setTabOrder(row.values, conditions_);
    setTabOrder(conditions_, budget_);
    rows_.append(row);
    const auto onEdited = [this] {
        if (!rows_.last().values->text().isEmpty())
            addRow();
        Q_EMIT edited();
    };
    connect(row.name, &QComboBox::activated, this, onEdited);
    for (const QLineEdit* field : {row.name->lineEdit(), row.values})
        connect(field, &QLineEdit::textEdited, this, onEdited);
}

SweepPlan AxesEditor::plan() const {
    SweepPlan plan{.budget = budget_->value() > 0 ? std::optional(budget_->value()) : std::nullopt};
    for (const Row& row : rows_)
        if (!row.values->text().trimmed().isEmpty())
            plan.axes.append({row.name->currentText().trimmed(), splitAxisValues(row.values->text())});
    for (const QString& condition : conditions_->text().split(';'))
        if (!condition.trimmed().isEmpty())
            plan.conditions.append(condition.trimmed());
    return plan;
}

void AxesEditor::setTemplateParameters(const QStringList& names) {
    if (std::exchange(names_, names + builtInAxes()) == names + builtInAxes())
        return;
    for (const Row& row : std::as_const(rows_)) {
        const QString typed = row.name->currentText();
        row.name->clear();
        row.name->addItems(names_);
        row.name->setCurrentIndex(-1);
        row.name->setEditText(typed);
    }
}

void AxesEditor::setPlan(const SweepPlan& plan) {
    if (plan == this->plan())
        return;
    const QSignalBlocker quiet(budget_);
    budget_->setValue(plan.budget.value_or(0));
    conditions_->setText(plan.conditions.join("; "));
    conditions_->setCursorPosition(0);
    const QList<SweepAxis>& axes = plan.axes;
    while (rows_.size() <= axes.size())
        addRow();
    while (rows_.size() > axes.size() + 1) {
        const Row row = rows_.takeLast();
        delete row.name;
        delete row.values;
    }
    for (qsizetype index = 0; index < rows_.size(); ++index) {
        rows_[index].name->setEditText(axes.value(index).name);
        rows_[index].values->setText(axes.value(index).values.join(','));
        rows_[index].values->setCursorPosition(0);
    }
    showSummary();
}

void AxesEditor::showSummary() {
    const SweepPlan typed = plan();
    const Result<qsizetype> count = typed.axes.isEmpty() ? qsizetype{0} : countCombinations(typed);
    showProblem(*problem_, count ? QString() : count.error().text());
    count_->setText(typed.axes.isEmpty() ? "Every combination of the values is tried."
                    : typed.conditions.isEmpty()
                        ? counted(count.value_or(0), "variant")
                        : counted(count.value_or(0), "combination") + ", before the conditions");
    count_->setVisible(count.has_value());
}

} // namespace warpdesk

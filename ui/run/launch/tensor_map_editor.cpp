#include "ui/run/launch/tensor_map_editor.h"

#include "ui/run/launch/argument_editor.h"
#include "ui/widgets/form_fields.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace warpdesk {

TensorMapEditor::TensorMapEditor(const Slot& slot, const ValueScope& scope)
    : slot_(slot), scope_(scope), parts_(new QWidget),
      tensor_(new ArgumentEditor({.kind = Slot::Kind::Pointer, .name = slot.name}, false, scope)),
      box_(makeField("Box of " + slot.name, "64,64")), swizzle_(new QComboBox),
      more_(makeField("More options of " + slot.name, "more")), whole_(new ArgumentEditor(slot, false, scope)),
      problem_(makeProblemLabel()) {
    box_->setToolTip("The shape that one copy moves, with the innermost dimension last, as in the tensor's");
    swizzle_->setAccessibleName("Swizzle of " + slot.name);
    swizzle_->setToolTip("The bytes of a row in shared memory that its pieces are permuted in");
    swizzle_->addItem("no swizzle", QString());
    for (const char* span : {"32", "64", "128"})
        swizzle_->addItem(fill("swizzle %1", span), span);
    more_->setToolTip("Such as outside=nan, step=[2,1], extents=[100,72] or as=tf32");

    auto* row = new QHBoxLayout;
    row->setSpacing(3);
    row->addWidget(new QLabel("box"));
    row->addWidget(box_, 1);
    row->addWidget(swizzle_);
    row->addWidget(more_, 1);
    auto* rows = new QVBoxLayout(parts_);
    auto* layout = new QVBoxLayout(this);
    for (QVBoxLayout* column : {rows, layout}) {
        column->setContentsMargins({});
        column->setSpacing(1);
    }
    rows->addWidget(tensor_);
    rows->addLayout(row);
    rows->addWidget(problem_);
    layout->addWidget(parts_);
    layout->addWidget(whole_);
    whole_->hide();

    const auto onEdited = [this] {
        showWholeProblem();
        Q_EMIT edited();
    };
    for (const ValueEditor* editor : {tensor_, whole_})
        connect(editor, &ValueEditor::edited, this, onEdited);
    for (const QLineEdit* field : {box_, more_})
        connect(field, &QLineEdit::textEdited, this, onEdited);
    connect(swizzle_, &QComboBox::activated, this, onEdited);
}

QString TensorMapEditor::text() const {
    if (parts_->isHidden())
        return whole_->text();
    TensorMapText map{tensor_->text(), {{"box", '[' + box_->text() + ']'}}};
    map.setOption("swizzle", swizzle_->currentData().toString());
    const QString more = more_->text().trimmed();
    return more.isEmpty() ? toString(map) : toString(map).chopped(1) + ',' + more + ')';
}

void TensorMapEditor::setText(const QString& text) {
    if (text == this->text())
        return showWholeProblem();
    std::optional<TensorMapText> map = TensorMapText::parse(text);
    parts_->setVisible(map.has_value());
    whole_->setVisible(!map);
    if (!map)
        return whole_->setText(text);
    tensor_->setText(std::exchange(map->tensor, {}));
    box_->setText(map->option("box").remove('[').remove(']'));
    map->setOption("box", {});
    const int known = swizzle_->findData(map->option("swizzle"));
    swizzle_->setCurrentIndex(std::max(known, 0));
    if (known >= 0)
        map->setOption("swizzle", {});
    more_->setText(toString(*map).chopped(1).section(',', 1));
    showWholeProblem();
}

QString TensorMapEditor::problem() const {
    return parts_->isHidden() ? whole_->problem() : problem_->text();
}

void TensorMapEditor::showWholeProblem() {
    const Result<> checked = scope_.check(slot_, text());
    showProblem(*problem_, checked ? QString() : checked.error().text());
}

} // namespace warpdesk

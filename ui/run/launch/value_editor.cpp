#include "ui/run/launch/value_editor.h"

#include "core/launch/signature/argument_formulas.h"
#include "core/launch/signature/binding.h"
#include "ui/run/launch/argument_editor.h"
#include "ui/run/launch/struct_editor.h"
#include "ui/run/launch/tensor_map_editor.h"
#include "ui/theme/plain_text.h"

#include <QFormLayout>

namespace warpdesk {

Result<> ValueScope::check(const Slot& slot, const QString& text) const {
    return checkValue(slot, WD_TRY(withValuesWorkedOut(text, names)));
}

ValueEditor* makeValueEditor(const Slot& slot, bool isOptional, const ValueScope& scope) {
    constexpr qsizetype mostRows = 200;
    if (isTensorMapSlot(slot) && !isOptional)
        return new TensorMapEditor(slot, scope);
    const bool hasMembers = slot.isTyped && (slot.kind == Slot::Kind::Struct || !slot.members.empty());
    if (hasMembers && slot.size < maxStructBytes && fieldsOf(slot).size() <= mostRows)
        return new StructEditor(slot, isOptional, scope);
    return new ArgumentEditor(slot, isOptional, scope);
}

void addDeclaredRow(QFormLayout& form, const Slot& slot, QWidget* editor) {
    constexpr qsizetype longestType = 32;
    constexpr qsizetype longestBeside = 22;
    const QString type = shortened(slot.declaredType, longestType);
    const QString width = slot.bitCount > 0 ? fill(" : %1", slot.bitCount) : QString();
    QLabel* declaration = plainLabel(fill("%1 %2%3", type, slot.name.right(140), width),
                                     slot.kind == Slot::Kind::Struct && fieldsOf(slot).isEmpty());
    declaration->setMinimumWidth(1);
    if (type != slot.declaredType)
        declaration->setToolTip(wholeNameToolTip(slot.declaredType));
    if (slot.kind == Slot::Kind::Scalar && declaration->text().size() <= longestBeside) {
        declaration->setWordWrap(false);
        form.addRow(declaration, editor);
    } else {
        form.addRow(declaration);
        form.addRow(editor);
    }
}

} // namespace warpdesk

#include "ui/panels/kernel_picker.h"

#include <QListView>

namespace warpdesk {

void makeCompact(QComboBox& box) {
    box.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box.setMinimumContentsLength(6);
    auto* list = new QListView;
    list->setUniformItemSizes(true);
    list->setMinimumWidth(420);
    box.setView(list);
}

void setEntries(QComboBox& box, const QStringList& entries) {
    bool isSame = box.count() == entries.size();
    for (int index = 0; isSame && index < box.count(); ++index)
        isSame = box.itemText(index) == entries[index];
    if (!isSame) {
        box.clear();
        box.addItems(entries);
    }
}

KernelPicker::KernelPicker(Inspection& inspection) : inspection_(inspection) {
    setAccessibleName("Kernel");
    setPlaceholderText("No kernel");
    makeCompact(*this);
    connect(&inspection, &Inspection::changed, this, &KernelPicker::refresh);
    connect(this, &QComboBox::activated, this, [this](int index) { inspection_.selectKernel(names_.value(index)); });
    refresh();
}

void KernelPicker::refresh() {
    QStringList names;
    if (const Snapshot listed = inspection_.listed())
        for (const Kernel& kernel : listed->kernels)
            names.append(kernel.demangled);
    if (std::exchange(names_, names) != names) {
        clear();
        for (QString& name : names)
            name.truncate(200);
        addItems(names);
    }
    setCurrentIndex(static_cast<int>(names_.indexOf(inspection_.kernelName())));
    setEnabled(!names_.isEmpty());
}

} // namespace warpdesk

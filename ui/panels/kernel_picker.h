#pragma once

#include "ui/workspace/inspection.h"

#include <QComboBox>

namespace warpdesk {

/// Shows and sets the selected kernel.
class KernelPicker : public QComboBox {
public:
    explicit KernelPicker(Inspection& inspection);

private:
    void refresh();

    Inspection& inspection_;
    QStringList names_;
};

/// Lets a combo box shrink below its longest entry, and open quickly with thousands.
void makeCompact(QComboBox& box);
/// Leaves the box alone, and its list open, if it has these entries already.
void setEntries(QComboBox& box, const QStringList& entries);

} // namespace warpdesk

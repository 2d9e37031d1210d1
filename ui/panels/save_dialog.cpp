#include "ui/panels/save_dialog.h"

#include <QFileDialog>

namespace warpdesk {

void askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion, const QStringList& filters,
                    const std::function<void(const QString& path)>& save) {
    auto* dialog = new QFileDialog(&parent, title, suggestion, filters.join(";;"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const auto follow = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    follow(filters.first());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, follow);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, save);
    dialog->open();
}

} // namespace warpdesk

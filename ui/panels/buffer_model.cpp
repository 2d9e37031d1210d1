#include "ui/panels/buffer_model.h"

#include "ui/theme/theme.h"

#include <cmath>

namespace warpdesk {

QModelIndex BufferModel::show(const Array& array, qint64 columns, qint64 element) {
    constexpr qint64 maxSections = 1 << 16;
    const qint64 rows = (array.count() + columns - 1) / columns;
    element = std::clamp<qint64>(element, 0, std::max<qint64>(array.count() - 1, 0));
    const qint64 firstRow = element / columns / maxSections * maxSections;
    const qint64 firstColumn = element % columns / maxSections * maxSections;
    // New values in the same places keep the scroll position.
    const bool keepsLayout =
        array.count() == array_.count() && columns == columns_ && firstRow == firstRow_ && firstColumn == firstColumn_;
    if (!keepsLayout)
        beginResetModel();
    array_ = array;
    columns_ = columns;
    firstRow_ = firstRow;
    firstColumn_ = firstColumn;
    rows_ = static_cast<int>(std::min(rows - firstRow, maxSections));
    shownColumns_ = static_cast<int>(std::min(columns - firstColumn, maxSections));
    if (!keepsLayout)
        endResetModel();
    else if (rows_ > 0)
        Q_EMIT dataChanged(index(0, 0), index(rows_ - 1, shownColumns_ - 1));
    return index(static_cast<int>(element / columns - firstRow), static_cast<int>(element % columns - firstColumn));
}

QVariant BufferModel::data(const QModelIndex& index, int role) const {
    const qint64 element = (firstRow_ + index.row()) * columns_ + firstColumn_ + index.column();
    if (element >= array_.count())
        return {};
    switch (role) {
    case Qt::DisplayRole: return array_.textAt(element);
    case Qt::ToolTipRole: return fill("[%1] = %2", element, array_.textAt(element));
    case Qt::TextAlignmentRole: return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    case Qt::ForegroundRole: return std::isfinite(array_.at(element)) ? QVariant() : theme().error;
    default: return {};
    }
}

QVariant BufferModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return role == Qt::DisplayRole ? toString(section + (orientation == Qt::Vertical ? firstRow_ : firstColumn_))
                                   : QVariant();
}

} // namespace warpdesk

#pragma once

#include "core/launch/array.h"

#include <QAbstractTableModel>

namespace warpdesk {

/// The part of an array that starts at some row, as a table. Views keep memory for each row and column, so both have
/// a limit.
class BufferModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Makes the table hold that element, and returns its place.
    QModelIndex show(const Array& array, qint64 columns, qint64 element);
    [[nodiscard]] bool isWhole() const { return qint64{rows_} * shownColumns_ >= array_.count(); }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : rows_; }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : shownColumns_;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Array array_;
    qint64 columns_ = 1;
    qint64 firstRow_ = 0;
    qint64 firstColumn_ = 0;
    int rows_ = 0;
    int shownColumns_ = 0;
};

} // namespace warpdesk

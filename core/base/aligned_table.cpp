#include "core/base/aligned_table.h"

namespace warpdesk {

QByteArray alignedTable(const QList<QStringList>& rows, const QString& indent) {
    QList<qsizetype> widths;
    for (const QStringList& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    QString text;
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += row[column].leftJustified(widths[column] + 2);
        text += indent + line.trimmed() + '\n';
    }
    return text.toUtf8();
}

} // namespace warpdesk

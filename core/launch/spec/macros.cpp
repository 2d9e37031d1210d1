#include "core/launch/spec/macros.h"

#include "core/base/format.h"

#include <QRegularExpression>

namespace warpdesk {

QString nameOfDefinition(const QString& definition) {
    const auto* const end = std::ranges::find_if(definition, [](QChar sign) { return sign == '=' || sign == '('; });
    return QStringView(definition.begin(), end).trimmed().toString();
}

std::optional<QString> macroText(const QString& name, const QStringList& macros, const QList<QByteArray>& sources) {
    for (const QString& macro : QList(macros.rbegin(), macros.rend()))
        if (nameOfDefinition(macro) == name)
            return macro.contains('=') ? macro.section('=', 1) : "1";
    const QRegularExpression definition(
        fill(R"(^[ \t]*#[ \t]*define[ \t]+%1[ \t]+(.*?)\s*(?://|/\*|$))", QRegularExpression::escape(name)),
        QRegularExpression::MultilineOption);
    for (const QByteArray& source : sources)
        if (const auto match = definition.match(QString::fromUtf8(source)); match.hasMatch())
            return match.captured(1);
    return std::nullopt;
}

} // namespace warpdesk

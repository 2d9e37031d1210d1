#include "core/base/demangle.h"

#include "core/base/bounded_demangler.h"

#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace warpdesk {
namespace {

/// Drops the bracketed group that ends `name`, if one does.
QString withoutLastGroup(const QString& name, QChar open, QChar close) {
    if (!name.endsWith(close))
        return name;
    int depth = 0;
    for (qsizetype at = name.size() - 1; at > 0; --at) {
        depth += name[at] == close ? 1 : name[at] == open ? -1 : 0;
        if (depth == 0)
            return name.first(at);
    }
    return name;
}

QString bareName(const QString& symbol) {
    return withoutLastGroup(plainName(symbol), '<', '>');
}

/// "k<128,1>" for "k<128u, true>", as people write an instance.
QString withPlainNumbers(QString name) {
    static const QRegularExpression decoration(R"(\b\d+\K[ul]+\b|\([\w: ]+\)(?=-?\d)|\(anonymous namespace\)::| )");
    static const QRegularExpression yes(R"(\btrue\b)");
    static const QRegularExpression no(R"(\bfalse\b)");
    return name.remove(decoration).replace(yes, "1").replace(no, "0");
}

} // namespace

QString demangle(const QString& symbol) {
    if (!symbol.startsWith("_Z"))
        return symbol;
    const auto text = demangleWithinLimits(symbol.toUtf8());
    if (!text)
        return symbol;
    // Only templates carry their return type, and every kernel's is void.
    const QString name = QString::fromUtf8(*text);
    return name.startsWith("void ") ? name.sliced(5) : name;
}

QString plainName(const QString& symbol) {
    return withoutLastGroup(demangle(symbol), '(', ')');
}

QString unqualifiedName(const QString& symbol) {
    return bareName(symbol).section("::", -1);
}

QString listOfNames(const QStringList& symbols) {
    constexpr qsizetype shown = 8;
    QStringList names;
    for (const QString& symbol : symbols.mid(0, shown))
        names.append(demangle(symbol));
    if (symbols.size() > shown)
        names.append(fill("and %1 more", symbols.size() - shown));
    return names.join("; ");
}

Result<QString> findKernel(const QStringList& symbols, const QString& wanted) {
    if (symbols.contains(wanted))
        return wanted;
    const QString tight = QString(wanted).remove(' ');
    QStringList matches;
    for (const auto spell : {demangle, plainName, bareName, unqualifiedName}) {
        std::ranges::copy_if(symbols, std::back_inserter(matches),
                             [&](const QString& symbol) { return spell(symbol).remove(' ') == tight; });
        if (!matches.isEmpty())
            break;
    }
    if (matches.isEmpty())
        std::ranges::copy_if(symbols, std::back_inserter(matches), [&](const QString& symbol) {
            return withPlainNumbers(plainName(symbol)) == withPlainNumbers(plainName(wanted));
        });
    if (matches.size() == 1)
        return matches.first();
    if (matches.isEmpty())
        return fail(ErrorKind::BadInput, fill("There is no kernel named \"%1\".", wanted),
                    symbols.isEmpty() ? QString() : fill("The kernels are: %1.", listOfNames(symbols)));
    return fail(ErrorKind::BadInput, fill("\"%1\" fits %2 kernels.", wanted, matches.size()),
                fill("Name one of: %1.", listOfNames(matches)));
}

} // namespace warpdesk

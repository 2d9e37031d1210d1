#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace warpdesk {

struct TemplateParameter {
    QString declaration;  ///< "int Tile".
    QString defaultValue; ///< Empty if it has none.
    QString guess;        ///< A value of its kind. Empty if it may be left out: it has a default, or it is a pack.
};

struct KernelTemplate {
    QString name;
    QString parameters; ///< "typename T, int Tile".
    QString example;    ///< The first of `instances`, or else a guess: "transpose<float, 32>".
    QString file;
    int line = 0;
    QStringList instances; ///< Those that the source `usedIn` has.
    QString usedIn;
    QString qualifiedName; ///< With its namespaces.
    QList<TemplateParameter> parameterList;
};

/// The `__global__` templates that the user's files declare, found by their spelling.
[[nodiscard]] QList<KernelTemplate> findKernelTemplates(const QStringList& paths, const QList<QByteArray>& texts);

/// "transpose<float, 32>", from one argument for each parameter. Empty ones at the end are left out where that is
/// allowed. Fails, naming the parameter, if any other is empty.
[[nodiscard]] Result<QString> instanceOf(const KernelTemplate& kernel, QStringList arguments);
/// The reverse. Empty for a name that has no template arguments.
[[nodiscard]] QStringList templateArgumentsOf(const QString& instance);

struct TemplateArgument {
    QString name; ///< The parameter's; empty for one that has none, and for a pack.
    QString value;
};

/// Of a demangled kernel whose template one of the texts declares. Numbers lose their suffixes.
[[nodiscard]] QList<TemplateArgument> namedArgumentsOf(const QString& kernel, const QList<QByteArray>& texts);

} // namespace warpdesk

#pragma once

#include "core/launch/spec/launch_spec.h"

namespace warpdesk {

/// Checks the form "NAME=EXPRESSION".
[[nodiscard]] Result<QString> readLet(const QString& text);

/// The names that a launch's formulas may use. A let comes before a macro, and a later one before an earlier one.
struct FormulaNames {
    QStringList lets;
    QStringList macros;        ///< "NAME=VALUE".
    QList<QByteArray> sources; ///< For their #define lines.
    QString kernel;            ///< Demangled. The parameters of its template come last of all.

    [[nodiscard]] bool knows(const QString& name) const;
    /// One value for each of the expressions that commas part.
    [[nodiscard]] Result<QList<qint64>> evaluate(const QString& text) const;
    /// The numbers in place of a formula, or any other text as it is.
    [[nodiscard]] Result<QString> workedOut(const QString& text) const;
};

/// With numbers for the formulas of its shape. In those, `block` is the number of threads in the block.
[[nodiscard]] Result<LaunchSpec> withShapeWorkedOut(LaunchSpec launch, FormulaNames names);

/// Nothing if the launch does not give its work.
[[nodiscard]] Result<std::optional<qint64>> flopsOf(const LaunchSpec& launch, const FormulaNames& names);

} // namespace warpdesk

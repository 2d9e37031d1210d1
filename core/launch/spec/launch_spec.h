#pragma once

#include "core/base/dim3.h"
#include "core/base/timeouts.h"
#include "core/launch/data/compare.h"

#include <QMap>
#include <QStringList>

namespace warpdesk {

enum class Checks { All, Bounds };
enum class CacheState { Cold, Warm };

/// Each that is not empty decides its member of the launch, which holds 1 until withShapeWorkedOut.
struct ShapeFormulas {
    QString grid;
    QString size;
    QString block;
    QString cluster;
    QString dynamicShared;
    WD_FIELDS(grid, size, block, cluster, dynamicShared)

    bool operator==(const ShapeFormulas&) const = default;
};

/// A launch as the user describes it. The launch form, the flags of `run` and the project file are views of it.
struct LaunchSpec {
    QString kernel; ///< Mangled or plain. Empty: the only one.
    // Explicit grouping has grid and block, implicit has size and block, automatic has size alone.
    std::optional<Dim3> grid;
    std::optional<Dim3> size;
    std::optional<Dim3> block;
    /// For each dimension of `size`, how many elements one thread takes: a number, or the name of a macro.
    QStringList perThread;
    std::optional<Dim3> cluster;
    qint64 dynamicSharedBytes = 0;
    bool guard = false;
    ShapeFormulas formulas;
    QStringList lets;               ///< "NAME=EXPRESSION", for those formulas and for any in the arguments and symbols.
    QStringList arguments;          ///< In the notation of `--arg`.
    QMap<QString, QString> symbols; ///< By name, in the same notation.
    QMap<QString, QString> expected; ///< A .npy file, by the argument's number.
    QString capture; ///< A recorded launch, whose arguments, memory and results take the place of those three.
    Tolerance tolerance;
    Checks checks = Checks::All;
    CacheState cache = CacheState::Cold; ///< Of the L2, for the headline time.
    std::optional<qint64> bytesMoved;    ///< For the bandwidth. Empty: each buffer once, a changed one twice.
    QString flops;                       ///< A formula for the floating-point operations, or empty.
    double timeoutSeconds = 60;
    WD_FIELDS(kernel, grid, size, block, perThread, cluster, dynamicSharedBytes, guard, formulas, lets, arguments,
              symbols, expected, capture, tolerance, checks, cache, bytesMoved, flops, timeoutSeconds)

    [[nodiscard]] bool hasExpectedResults() const { return !expected.isEmpty() || !capture.isEmpty(); }
    bool operator==(const LaunchSpec&) const = default;
};

/// One dimension of a sweep: "block", "arch", "maxnreg", "minnctapersm", a macro or a template's parameter, and the
/// values to try.
struct SweepAxis {
    QString name;
    QStringList values;
    WD_FIELDS(name, values)

    bool operator==(const SweepAxis&) const = default;
};

/// What a sweep tries.
struct SweepPlan {
    QList<SweepAxis> axes;
    QStringList conditions;    ///< Formulas in the axes, lets and macros. A variant for which one is 0 is left out.
    std::optional<int> budget; ///< The most variants to build. Among more, the sweep searches.

    bool operator==(const SweepPlan&) const = default;
};

} // namespace warpdesk

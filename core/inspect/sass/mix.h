#pragma once

#include "core/inspect/sass/sass.h"

namespace warpdesk {

struct MixItem {
    QString name; ///< "FFMA", or for memory the access and its width: "LDG 128-bit".
    qint64 count = 0;
};

struct MixGroup {
    QString title; ///< "FP32", "Global memory".
    qint64 count = 0;
    QList<MixItem> items; ///< The most frequent first.
};

/// Counts each instruction once, or as often as `weights`, which go by line, say. The largest group comes first.
[[nodiscard]] QList<MixGroup> instructionMix(const SassFunction& function, const QList<qint64>& weights = {});

/// The tensor cores' part of the arithmetic, where any other arithmetic instruction counts as one operation per lane.
/// Nothing without tensor instructions, or if one does not spell its shape.
[[nodiscard]] std::optional<double> tensorShareOfWork(const SassFunction& function, const QList<qint64>& weights);

/// The width of a load or store, by its modifiers.
[[nodiscard]] int accessBits(const QString& opcode);

[[nodiscard]] int instructionCount(const SassFunction& function);

} // namespace warpdesk

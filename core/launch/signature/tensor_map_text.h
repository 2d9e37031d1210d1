#pragma once

#include "core/launch/data/argument.h"
#include "core/launch/data/tensor_map.h"
#include "core/launch/signature/slot.h"

namespace warpdesk {

/// A tensor map as it is written: "tensormap(f16[512,512]=random,box=[128,64],swizzle=128)". Its lists run from the
/// outermost dimension to the innermost, as a buffer's shape does.
struct TensorMapText {
    QString tensor; ///< In the notation of a buffer.
    QList<std::pair<QString, QString>> options;

    /// Nothing for a text of another form.
    [[nodiscard]] static std::optional<TensorMapText> parse(const QString& text);
    [[nodiscard]] QString option(const QString& name) const;
    /// An empty value removes it.
    void setOption(const QString& name, const QString& value);
};

[[nodiscard]] QString toString(const TensorMapText& text);

/// Whether the slot is a CUtensorMap or points to one, as far as its type tells.
[[nodiscard]] bool isTensorMapSlot(const Slot& slot);

/// The map over a buffer of that type and shape, with the address 0.
[[nodiscard]] Result<TensorMap> tensorMapOf(const TensorMapText& text, ElementType type, const QList<qint64>& shape);

} // namespace warpdesk

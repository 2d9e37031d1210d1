#pragma once

#include "core/launch/element_type.h"

#include <QList>

namespace warpdesk {

/// A struct as "{f32=1.5,i32=2}" spells it, laid out as C would.
struct StructValue {
    QByteArray bytes; ///< Padded to the alignment.
    int alignment = 1;
    QList<ElementType> fields; ///< One for each number, also inside arrays and inner structs.

    void padTo(int multiple);
};

/// A field is "TYPE=NUMBER", an array in the notation of a buffer, or a struct. A bare number takes its type from
/// its place in `known`.
[[nodiscard]] Result<StructValue> parseStruct(const QString& text, const QList<ElementType>& known = {});

/// Splits at the commas that stand in no brackets, and trims the parts.
[[nodiscard]] QStringList splitList(const QString& text);

} // namespace warpdesk

#pragma once

#include "core/launch/data/element_type.h"

#include <functional>
#include <vector>

namespace warpdesk {

/// A struct as it is written: "{1.5,i32=2,{0,1},f32[4]=iota,&f32[64]}".
struct StructText {
    QString text; ///< Of a field. It is a number, an array in the notation of a buffer, or "&" and a buffer.
    qsizetype start = 0;
    bool isList = false;
    std::vector<StructText> items;
};

[[nodiscard]] Result<StructText> parseStructText(const QString& text);

/// One number or pointer of a struct's text.
struct GivenValue {
    std::optional<ElementType> type; ///< Where one is written.
    QString text;                    ///< A number, or a pointer's buffer without its "&".
    bool isPointer = false;
    QString place;       ///< Its positions in the braces around it, from 0: "1.0".
    QString written;     ///< The field that it comes from, which may be an array.
    qint64 siblings = 1; ///< How many numbers that field has.
};

/// In order, through all braces, with each array as its numbers.
[[nodiscard]] Result<QList<GivenValue>> givenValuesOf(const StructText& text);

using TextChange = std::function<QString(const QString&)>;

/// An argument with each field of its struct or each part of its tensor map changed, or else the whole of it.
[[nodiscard]] QString withChangedFields(const QString& argument, const TextChange& change);
/// An argument with the path changed in each "@path", be it the whole argument or a pointer's buffer.
[[nodiscard]] QString withChangedPath(const QString& argument, const TextChange& change);

} // namespace warpdesk

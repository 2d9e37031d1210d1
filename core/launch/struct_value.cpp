#include "core/launch/struct_value.h"

#include "core/launch/argument.h"

#include <QStringList>

#include <algorithm>
#include <span>

namespace warpdesk {
namespace {

/// Twice the most that a kernel's parameters or a module's constants can take.
constexpr qint64 maxStructBytes = 128 << 10;
constexpr int maxStructDepth = 32;

tl::unexpected<Error> oversizedStruct() {
    return fail(
        ErrorKind::BadInput,
        fill("The struct is larger than %1, or more than %2 levels deep.", byteSize(maxStructBytes), maxStructDepth),
        "Pass large data as a buffer.");
}

Result<StructValue> parseField(const QString& text, std::span<const ElementType> known) {
    if (namesBuffer(text)) {
        const BufferSpec array = WD_TRY(parseBuffer(text));
        if (array.isLocal || array.fill == BufferSpec::Fill::File)
            return fail(ErrorKind::BadInput, fill("\"%1\" cannot be a field.", text), "Write an array as f32[4]=iota.");
        if (array.count * sizeOf(array.type) > maxStructBytes)
            return oversizedStruct();
        return StructValue{generate(array), sizeOf(array.type), QList<ElementType>(array.count, array.type)};
    }
    auto type = elementTypeNamed(text.section('=', 0, 0).trimmed());
    if (!text.contains('=') && !known.empty())
        type = known.front();
    if (!type)
        return fail(ErrorKind::BadInput, fill("The field \"%1\" has no type.", text),
                    "Write each field as TYPE=VALUE, as in {f32=1.5,i32=2}.");
    return StructValue{WD_TRY(encodeNumber(*type, text.sliced(text.indexOf('=') + 1))), sizeOf(*type), {*type}};
}

Result<StructValue> parseNested(const QString& text, std::span<const ElementType> known, int depth) {
    if (!text.startsWith('{') || !text.endsWith('}'))
        return fail(ErrorKind::BadInput, fill("\"%1\" is not a struct.", text),
                    "Write its fields in braces, as in {f32=1.5,i32=2}.");
    StructValue whole;
    for (const QString& part : splitList(text.sliced(1, text.size() - 2))) {
        if (depth > maxStructDepth || whole.bytes.size() > maxStructBytes)
            return oversizedStruct();
        const auto rest = known.subspan(std::min(known.size(), static_cast<std::size_t>(whole.fields.size())));
        const StructValue field =
            WD_TRY(part.startsWith('{') ? parseNested(part, rest, depth + 1) : parseField(part, rest));
        whole.padTo(field.alignment);
        whole.bytes += field.bytes;
        whole.fields += field.fields;
        whole.alignment = std::max(whole.alignment, field.alignment);
    }
    // An empty struct takes one byte.
    if (whole.bytes.isEmpty())
        whole.bytes.append('\0');
    whole.padTo(whole.alignment);
    return whole;
}

} // namespace

void StructValue::padTo(int multiple) {
    bytes.append((multiple - bytes.size() % multiple) % multiple, '\0');
}

Result<StructValue> parseStruct(const QString& text, const QList<ElementType>& known) {
    return parseNested(text.trimmed(), {known.constData(), static_cast<std::size_t>(known.size())}, 1);
}

QStringList splitList(const QString& text) {
    QStringList parts;
    qsizetype start = 0;
    int depth = 0;
    for (qsizetype at = 0; at < text.size(); ++at) {
        depth += QStringView(u"([{<").contains(text[at]) ? 1 : QStringView(u")]}>").contains(text[at]) ? -1 : 0;
        if (depth == 0 && text[at] == ',') {
            parts.append(text.sliced(start, at - start).trimmed());
            start = at + 1;
        }
    }
    if (const QString last = text.sliced(start).trimmed(); !last.isEmpty())
        parts.append(last);
    return parts;
}

} // namespace warpdesk

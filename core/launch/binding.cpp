#include "core/launch/npy.h"
#include "core/launch/signature.h"
#include "core/launch/struct_value.h"

#include <QDir>

#include <algorithm>
#include <cmath>

namespace warpdesk {
namespace {

/// Bytes stand for anything, and integers for their kin of the other sign.
bool standsFor(ElementType given, std::optional<ElementType> wanted) {
    return !wanted || sizeOf(*wanted) == 1 || withSign(given) == withSign(*wanted);
}

QString defaultStruct(const Slot& slot) {
    QStringList fields;
    for (const ElementType type : slot.fields)
        fields.append(fill("%1=%2", type, type == ElementType::U64 ? 0 : 1));
    if (fields.isEmpty())
        fields.append(slot.size == 0 ? "f32=1" : fill("u8[%1]=zeros", slot.size));
    return '{' + fields.join(',') + '}';
}

/// An integer that is wide enough to be a length or a stride.
bool mayBeLength(const Slot& slot) {
    return slot.kind == Slot::Kind::Scalar && slot.size >= 4 && !(slot.type && isFloat(*slot.type));
}

/// Rounded down.
qint64 wholeRoot(qint64 number, int degree) {
    const auto root = std::round(std::pow(static_cast<double>(number), 1.0 / degree));
    return static_cast<qint64>(std::pow(root, degree) > static_cast<double>(number) ? root - 1 : root);
}

/// A value of the right form, for buffers of `elements` elements and integers that are `length`.
QString plausibleText(const Slot& slot, qint64 elements, qint64 length, const QString& contents) {
    const ElementType type =
        slot.kind == Slot::Kind::ScalarOrPointer ? ElementType::F32 : slot.type.value_or(ElementType::F32);
    switch (slot.kind) {
    case Slot::Kind::Scalar: return mayBeLength(slot) ? toString(length) : "1";
    case Slot::Kind::Struct: return defaultStruct(slot);
    case Slot::Kind::LocalMemory: return fill("local:%1[%2]", type, std::max(1024, slot.lanes));
    case Slot::Kind::Array: return fill("%1[%2]=%3", type, std::max<qint64>(slot.size / sizeOf(type), 1), contents);
    case Slot::Kind::Pointer:
    case Slot::Kind::ScalarOrPointer: break;
    }
    return fill("%1[%2]=%3", type, elements * slot.lanes, contents);
}

tl::unexpected<Error> wrongForm(const Slot& slot, const QString& cause) {
    return fail(ErrorKind::BadInput, cause, fill("Write it like %1.", plausibleText(slot, 1000, 1000, "iota")));
}

Result<QByteArray> scalarBytes(const Slot& slot, const QString& text) {
    if (!slot.isTypedByPtx && slot.type)
        return encodeNumber(*slot.type, text);
    // Untyped bits take a float if it is written as one.
    const bool wantsFloat = slot.type ? isFloat(*slot.type) : text.contains('.');
    Result<QByteArray> bytes = wrongForm(slot, fill("No number takes %1.", counted(slot.size, "byte")));
    for (const ElementType type : allElementTypes())
        if (!bytes && sizeOf(type) == slot.size && isFloat(type) == wantsFloat && type != ElementType::Bf16)
            bytes = encodeNumber(type, text);
    return bytes;
}

Result<QByteArray> structBytes(const Slot& slot, const QString& text) {
    const bool isArray = slot.kind == Slot::Kind::Array;
    QList<ElementType> known = slot.fields;
    if (slot.type && known.isEmpty())
        known.fill(*slot.type, std::min<qint64>(slot.size / sizeOf(*slot.type), text.size()));
    StructValue value = WD_TRY(parseStruct(text, known));
    const auto isBytes = [](ElementType type) { return sizeOf(type) == 1; };
    for (qsizetype index = 0; index < std::min(known.size(), value.fields.size()); ++index)
        if (!standsFor(value.fields[index], known[index]) && !std::ranges::all_of(value.fields, isBytes))
            return wrongForm(slot, fill("Field %1 is %2, not %3.", index, known[index], value.fields[index]));
    const qint64 given = value.bytes.size();
    // A struct may be aligned more strictly than its fields, but padding must not stand in for one of them.
    if (!isArray && value.fields.size() >= known.size())
        value.padTo(slot.alignment);
    if (slot.size != 0 && (isArray ? given > slot.size : value.bytes.size() != slot.size))
        return wrongForm(slot, fill("It takes %1, but the fields given take %2.", counted(slot.size, "byte"), given));
    return value.bytes;
}

Result<Argument> bindBuffer(const Slot& slot, const QString& text, const QString& folder) {
    using enum Slot::Kind;
    if (slot.kind == Scalar || slot.kind == Struct)
        return wrongForm(slot,
                         slot.kind == Scalar ? "It takes a number, not a buffer." : "It takes a struct, not a buffer.");
    Argument argument{.kind = Argument::Kind::Buffer, .buffer = WD_TRY(parseBuffer(text))};
    BufferSpec& buffer = argument.buffer;
    if (buffer.isLocal != (slot.kind == LocalMemory))
        return wrongForm(slot, buffer.isLocal ? "It does not point to local memory." : "It points to local memory.");
    if (buffer.fill == BufferSpec::Fill::File) {
        const auto array = WD_TRY(readNpy(QDir(folder).filePath(buffer.detail)));
        if (array.count() == 0)
            return fail(ErrorKind::BadInput, fill("%1 has no elements.", buffer.detail),
                        "For a null pointer, write 0.");
        buffer.type = array.type;
        buffer.count = array.count();
        buffer.shape = array.shape;
        argument.bytes = array.bytes;
    }
    argument.shape = buffer.shape.isEmpty() ? QList{buffer.count} : buffer.shape;
    if (slot.kind != ScalarOrPointer && !standsFor(buffer.type, slot.type))
        return wrongForm(slot, fill("Its elements are %1, but those of %2 are %3.", *slot.type, text, buffer.type));
    if (slot.kind == LocalMemory)
        argument.kind = Argument::Kind::LocalMemory;
    if (slot.kind != Array)
        return argument;
    if (argument.size() > slot.size)
        return wrongForm(slot,
                         fill("It holds %1, but %2 takes %3.", counted(slot.size, "byte"), text, argument.size()));
    return Argument{.bytes = argument.contents()};
}

Result<Argument> bindText(const Slot& slot, const QString& text, const QString& folder) {
    using enum Slot::Kind;
    if (text.isEmpty())
        return wrongForm(slot, "No value is given.");
    if (namesBuffer(text))
        return bindBuffer(slot, text, folder);
    if (slot.kind == Pointer && (text == "0" || text == "nullptr" || text == "NULL"))
        return Argument{.bytes = QByteArray(slot.size, '\0')};
    if (slot.kind == Pointer || slot.kind == LocalMemory)
        return wrongForm(slot, fill("It takes a buffer%1, not %2.", slot.kind == Pointer ? " or 0" : "", text));
    if (text.startsWith('{'))
        return Argument{.bytes = WD_TRY(structBytes(slot, text))};
    if (slot.kind == Struct || slot.kind == Array)
        return wrongForm(slot, fill("It takes %1, not %2.", slot.kind == Struct ? "a struct" : "an array", text));
    return Argument{.bytes = WD_TRY(scalarBytes(slot, text))};
}

} // namespace

Result<Argument> bind(const Slot& slot, const QString& text, const QString& folder) {
    auto argument = bindText(slot, text.trimmed(), folder);
    if (argument)
        argument->name = slot.name;
    else
        argument.error().message = fill("%1 (%2): %3", slot.name, slot.declaredType, argument.error().message);
    return argument;
}

QStringList defaultArguments(const Signature& signature, qint64 elements) {
    const int degree =
        std::max(signature.dimensions, std::ranges::count_if(signature.parameters, mayBeLength) > 1 ? 2 : 1);
    const qint64 length = degree == 1 ? elements : wholeRoot(elements, degree);
    QStringList texts;
    for (const Slot& slot : signature.parameters) {
        // Integers may well be indices, which iota keeps in range.
        const bool holdsIntegers = slot.kind == Slot::Kind::Pointer && slot.type && !isFloat(*slot.type);
        texts.append(
            plausibleText(slot, elements, length, holdsIntegers ? "iota" : fill("random:%1", texts.size() + 1)));
    }
    return texts;
}

} // namespace warpdesk

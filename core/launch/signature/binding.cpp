#include "core/launch/signature/binding.h"

#include "core/launch/data/npy.h"
#include "core/launch/signature/default_arguments.h"
#include "core/launch/signature/struct_value.h"
#include "core/launch/signature/tensor_map_text.h"

#include <QDir>

#include <algorithm>

namespace warpdesk {
namespace {

QString exampleRemedy(const Slot& slot) {
    constexpr qsizetype longest = 200;
    const QString example = exampleValue(slot);
    return fill("Write it like %1", example.size() > longest ? example.first(longest) + "…" : example + '.');
}

tl::unexpected<Error> wrongForm(const Slot& slot, const QString& cause) {
    return fail(ErrorKind::BadInput, cause, exampleRemedy(slot));
}

/// Bytes stand for anything, and integers for their kin of the other sign.
bool standsFor(ElementType given, ElementType wanted) {
    return sizeOf(wanted) == 1 || withSign(given) == withSign(wanted);
}

class Binder {
public:
    /// Without a folder, no file is read and no array is filled.
    explicit Binder(std::optional<QString> folder) : folder_(std::move(folder)) {}

    Result<Binding> bind(const Slot& slot, const QString& text) {
        Result<Argument> argument = bindText(slot, text.trimmed());
        if (!argument) {
            Error error = argument.error();
            error.message = fill("%1 (%2): %3", slot.name, slot.declaredType, error.message);
            return tl::unexpected(error);
        }
        binding_.argument = std::move(*argument);
        binding_.argument.name = slot.name;
        return std::move(binding_);
    }

private:
    Result<Argument> bindText(const Slot& slot, const QString& text) {
        using enum Slot::Kind;
        if (text.isEmpty())
            return wrongForm(slot, "No value is given.");
        if (const auto map = TensorMapText::parse(text))
            return bindTensorMap(slot, *map);
        if (namesBuffer(text))
            return bindBuffer(slot, text);
        if (slot.kind == Pointer && (text == "0" || text == "nullptr" || text == "NULL"))
            return Argument{.bytes = QByteArray(slot.size, '\0')};
        if (slot.kind == Pointer || slot.kind == LocalMemory)
            return wrongForm(slot, fill("It takes a buffer%1, not %2.", slot.kind == Pointer ? " or 0" : "", text));
        if (text.startsWith('{'))
            return bindStruct(slot, text);
        if (slot.kind == Struct || slot.kind == Array)
            return wrongForm(slot, fill("It takes %1, not %2.", slot.kind == Struct ? "a struct" : "an array", text));
        binding_.isChecked = slot.type.has_value();
        return Argument{.bytes = WD_TRY(numberBytes(slot, text))};
    }

    Result<Argument> bindTensorMap(const Slot& slot, const TensorMapText& text) {
        using enum Slot::Kind;
        const bool isPointer = slot.kind == Pointer || slot.kind == ScalarOrPointer;
        if (!isPointer && (slot.kind != Struct || slot.size != TensorMap::bytes))
            return wrongForm(slot, "It is no tensor map, and no pointer to one.");
        Argument tensor = WD_TRY(bindBuffer({.kind = Pointer}, text.tensor));
        if (!tensor.shape.isEmpty())
            binding_.tensorMap = WD_TRY(tensorMapOf(text, tensor.buffer.type, tensor.shape));
        tensor.name = slot.name;
        tensor.pointer = PointerPlace();
        binding_.pointees.append(tensor);
        if (!isPointer)
            return Argument{.bytes = QByteArray(TensorMap::bytes, '\0')};
        return Argument{
            .kind = Argument::Kind::Buffer, .buffer = {ElementType::U8, TensorMap::bytes}, .shape = {TensorMap::bytes}};
    }

    Result<Argument> bindStruct(const Slot& slot, const QString& text) {
        Result<StructValue> value = structValueOf(slot, text);
        if (!value)
            return value.error().remedy.isEmpty() ? wrongForm(slot, value.error().message)
                                                  : tl::unexpected(value.error());
        binding_.isChecked = slot.isTyped;
        if (value->isLayoutInDoubt)
            binding_.warnings.append(fill(
                "The fields given for %1 do not fill its %2, and were put at its start. If it has a member that is "
                "aligned to %3, as a vector is, write the padding before that as u8[N]=zeros.",
                slot.name, counted(slot.size, "byte"), counted(slot.alignment, "byte")));
        for (const StructValue::Pointer& pointer : std::as_const(value->pointers)) {
            Result<Argument> pointee = bindBuffer(pointer.slot, pointer.buffer);
            if (!pointee)
                return wrongForm(slot, fill("Member %1 (%2): %3", pointer.slot.name, pointer.slot.declaredType,
                                            pointee.error().message));
            pointee->name = pointer.slot.name;
            pointee->number = pointer.place;
            pointee->pointer = PointerPlace{.offset = pointer.slot.offset};
            binding_.pointees.append(*pointee);
        }
        return Argument{.bytes = value->bytes};
    }

    Result<Argument> bindBuffer(const Slot& slot, const QString& text) {
        using enum Slot::Kind;
        if (slot.kind == Scalar || slot.kind == Struct)
            return wrongForm(slot, fill("It takes a %1, not a buffer.", slot.kind == Scalar ? "number" : "struct"));
        Argument argument{
            .kind = Argument::Kind::Buffer, .buffer = WD_TRY(parseBuffer(text)), .isReadOnly = slot.isReadOnly};
        BufferSpec& buffer = argument.buffer;
        if (buffer.isLocal != (slot.kind == LocalMemory))
            return wrongForm(slot,
                             buffer.isLocal ? "It does not point to local memory." : "It points to local memory.");
        if (buffer.fill == BufferSpec::Fill::File && !folder_)
            return argument;
        if (buffer.fill == BufferSpec::Fill::File)
            WD_TRY(readContents(argument));
        argument.shape = buffer.shape.isEmpty() ? QList{buffer.count} : buffer.shape;
        WD_TRY(checkElements(slot, text, buffer));
        if (slot.kind == LocalMemory)
            argument.kind = Argument::Kind::LocalMemory;
        if (slot.kind != Array)
            return argument;
        if (argument.size() > slot.size)
            return wrongForm(slot,
                             fill("It holds %1, but %2 takes %3.", counted(slot.size, "byte"), text, argument.size()));
        return Argument{.bytes = folder_ ? argument.contents() : QByteArray()};
    }

    Result<> readContents(Argument& argument) const {
        BufferSpec& buffer = argument.buffer;
        const Array array = WD_TRY(readNpy(QDir(*folder_).filePath(buffer.detail)));
        if (array.count() == 0)
            return fail(ErrorKind::BadInput, fill("%1 has no elements.", buffer.detail),
                        "For a null pointer, write 0.");
        buffer.type = array.type;
        buffer.count = array.count();
        buffer.shape = array.shape;
        argument.bytes = array.bytes;
        return {};
    }

    Result<> checkElements(const Slot& slot, const QString& text, const BufferSpec& buffer) {
        const ElementType given = buffer.type;
        binding_.isChecked &= slot.isTyped;
        if (!slot.isTyped || !slot.type)
            return {};
        if (slot.memberTypes.isEmpty()) {
            const bool isRawBits = slot.takesRawBits && !isFloat(given) && sizeOf(given) == sizeOf(*slot.type);
            if (standsFor(given, *slot.type) || isRawBits)
                return {};
            return wrongForm(slot, fill("Its elements are %1, but those of %2 are %3.", *slot.type, text, given));
        }
        QStringList held;
        for (const ElementType type : slot.memberTypes) {
            if (withSign(given) == withSign(type) || sizeOf(given) == 1)
                return {};
            held.append(toString(type));
        }
        // Integers may be the structs' bits, and zeros are zeros in any type. Floats of another width are a mistake.
        if (isFloat(given) && buffer.fill != BufferSpec::Fill::Zeros && buffer.fill != BufferSpec::Fill::Empty)
            return wrongForm(
                slot, fill("Its structs hold %1, but the elements of %2 are %3.", held.join(" and "), text, given));
        binding_.warnings.append(fill("The structs of %1 hold %2, so its elements of %3 were taken as raw bytes.",
                                      slot.name, held.join(" and "), given));
        return {};
    }

    std::optional<QString> folder_;
    Binding binding_;
};

} // namespace

Result<Binding> bind(const Slot& slot, const QString& text, const QString& folder) {
    return Binder(folder).bind(slot, text);
}

Result<> checkValue(const Slot& slot, const QString& text) {
    WD_TRY(Binder(std::nullopt).bind(slot, text));
    return {};
}

} // namespace warpdesk

#include "core/emulator/debug/value_text.h"

namespace warpdesk::emulator {
namespace {

// NOLINTBEGIN(misc-no-recursion): each level spends from the budget.
class ValueWriter {
public:
    ValueWriter(const ThreadValues& thread, const NamedArrays& arrays, int budget)
        : thread_(thread), arrays_(arrays), budget_(budget) {}

    QString write(const Result<Value>& value, int depth = 0) {
        const Result<QString> text = value.and_then([&](const Value& known) { return writeKnown(known, depth); });
        if (!text)
            --budget_;
        return text ? *text : text.error().message.isEmpty() ? QString() : fill("<%1>", text.error().message);
    }

private:
    Result<QString> writeKnown(const Value& value, int depth) {
        constexpr int deepest = 16;
        const ValueTypes& types = thread_.types();
        const debuginfo::Type& type = types[value.type];
        if (value.pointsToType || type.kind == TypeKind::Pointer)
            return writePointer(bitsOfBytes(WD_TRY(thread_.bytesOf(value))));
        if (const auto number = types.numberIn(value.type))
            return writeNumber({*number, {1}, WD_TRY(thread_.bytesOf(value))}, type);
        const bool isArray = type.kind == TypeKind::Array;
        if (isArray && type.extents.value(0) == 0 && value.address)
            return writePointer(*value.address);
        if (depth == deepest || (!isArray && type.kind != TypeKind::Struct && type.kind != TypeKind::Union))
            return fail(ErrorKind::Rejected, "of a type that cannot be shown");
        const QList<debuginfo::Member> members = types.membersOf(value.type);
        const qint64 count = isArray ? type.extents.value(0) : members.size();
        budget_ -= count == 0 ? 1 : 0;
        QStringList parts;
        for (qint64 index = 0; index < count && budget_ > 0; ++index)
            parts.append(isArray
                             ? write(thread_.partOf(value, type.target, index * types.sizeOf(type.target)), depth + 1)
                             : members[index].name + " = " + write(thread_.memberOf(value, members[index]), depth + 1));
        if (parts.size() < count)
            parts.append("…");
        return '{' + parts.join(", ") + '}';
    }

    QString writeNumber(const Array& one, const debuginfo::Type& type) {
        --budget_;
        if (type.kind == TypeKind::Boolean)
            return one.at(0) != 0 ? "true" : "false";
        for (const debuginfo::Enumerator& enumerator : type.enumerators)
            if (bytesOfBits(enumerator.value, one.bytes.size()) == one.bytes)
                return enumerator.name;
        return one.textAt(0);
    }

    QString writePointer(quint64 address) {
        --budget_;
        const std::span<const std::byte> memory = thread_.memoryAt(address);
        if (const auto found = arrays_.find(thread_.thread().warp->block(), memory.data()))
            return '&' + found->entry->array.nameOf(found->element.index);
        return address == 0 ? "nullptr" : "0x" + QString::number(address, 16);
    }

    const ThreadValues& thread_;
    const NamedArrays& arrays_;
    int budget_;
};
// NOLINTEND(misc-no-recursion)

} // namespace

QString textOf(const Result<Value>& value, const ThreadValues& thread, const NamedArrays& arrays, int mostNumbers) {
    return ValueWriter(thread, arrays, mostNumbers).write(value);
}

} // namespace warpdesk::emulator

#include "core/emulator/debug/value_types.h"

#include "core/launch/signature/number_names.h"

namespace warpdesk::emulator {
namespace {

/// These end the walk through types that, in a damaged file, hold themselves.
constexpr int deepestType = 64;
constexpr qsizetype mostMembers = 4096;

} // namespace

ValueTypes::ValueTypes(debuginfo::DebugInfo info) : info_(std::move(info)) {
    std::vector<debuginfo::Type>& types = info_.types;
    for (TypeId type = 0; type < types.size(); ++type) {
        if (types[type].extents.size() > 1) {
            types.push_back(
                {.kind = TypeKind::Array, .target = types[type].target, .extents = types[type].extents.sliced(1)});
            types[type].target = types.size() - 1;
            types[type].extents.resize(1);
        }
    }
    firstNumber_ = types.size() + 2;
    const TypeId word = of(ElementType::U32);
    types.push_back({.kind = TypeKind::Struct,
                     .name = "uint3",
                     .size = 12,
                     .members = {{"x", word, 0}, {"y", word, 4}, {"z", word, 8}}});
    types.push_back({TypeKind::Boolean, "bool", 1});
    for (const ElementType number : allElementTypes())
        types.push_back({isFloat(number)              ? TypeKind::Float
                         : withSign(number) == number ? TypeKind::Signed
                                                      : TypeKind::Unsigned,
                         toString(number), warpdesk::sizeOf(number)});
}

qint64 ValueTypes::sizeOf(TypeId type) const {
    constexpr qint64 largest = qint64{1} << 30;
    qint64 count = 1;
    for (int depth = 0; depth < deepestType && (*this)[type].kind == TypeKind::Array;
         ++depth, type = (*this)[type].target)
        count = std::min(count * std::min((*this)[type].extents.value(0), largest), largest);
    return count * std::min((*this)[type].size, largest);
}

std::optional<ElementType> ValueTypes::numberIn(TypeId type) const {
    if (type >= firstNumber_)
        return static_cast<ElementType>(type - firstNumber_);
    const debuginfo::Type& resolved = (*this)[type];
    const auto sized = [&](char letter) { return elementTypeNamed(letter + toString(8 * resolved.size)); };
    switch (resolved.kind) {
    case TypeKind::Signed:
    case TypeKind::Enumeration: return sized('i');
    case TypeKind::Unsigned:
    case TypeKind::Boolean: return sized('u');
    case TypeKind::Float: return sized('f');
    default: break;
    }
    const auto named = resolved.kind == TypeKind::Struct ? numberNamed(resolved.name) : std::nullopt;
    return named && named->lanes == 1 && isFloat(named->element) && resolved.size == 2 ? std::optional(named->element)
                                                                                       : std::nullopt;
}

QList<debuginfo::Member> ValueTypes::membersOf(TypeId type) const {
    QList<debuginfo::Member> members = (*this)[type].members;
    for (qsizetype index = 0, steps = 0; index < members.size() && steps < mostMembers; ++steps) {
        if (!members[index].name.isEmpty()) {
            ++index;
            continue;
        }
        const debuginfo::Member holder = members.takeAt(index);
        for (qsizetype at = index; debuginfo::Member member : (*this)[holder.type].members) {
            member.offset += holder.offset;
            members.insert(at++, member);
        }
    }
    return members;
}

} // namespace warpdesk::emulator

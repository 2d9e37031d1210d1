#pragma once

#include "core/inspect/debuginfo/debug_info.h"
#include "core/inspect/debuginfo/debug_sections.h"

#include <span>

#include <dwarf.h>
#include <elfutils/libdw.h>

/// What the readers of types and of scopes share.
namespace warpdesk::debuginfo {

/// Larger than any object, and small enough that offsets can be added and counted in bits.
constexpr qint64 largestDwarfSize = qint64{1} << 48;

inline std::optional<qint64> numberOf(Dwarf_Die& entry, unsigned attribute) {
    Dwarf_Attribute found;
    if (dwarf_attr_integrate(&entry, attribute, &found) == nullptr)
        return std::nullopt;
    Dwarf_Word value = 0;
    return dwarf_formudata(&found, &value) == 0 ? std::optional(static_cast<qint64>(value)) : std::nullopt;
}

inline qint64 boundedSize(qint64 size) {
    return std::clamp<qint64>(size, 0, largestDwarfSize);
}

inline std::span<const Dwarf_Op> locationOf(Dwarf_Die& entry, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    if (dwarf_attr(&entry, attribute, &found) == nullptr || dwarf_getlocation(&found, &operations, &count) != 0)
        return {};
    return {operations, count};
}

/// The operand of a location that is just that one operation.
inline std::optional<quint64> soleOperandOf(Dwarf_Die& entry, unsigned attribute, unsigned operation) {
    const std::span<const Dwarf_Op> steps = locationOf(entry, attribute);
    return steps.size() == 1 && steps[0].atom == operation ? std::optional(steps[0].number) : std::nullopt;
}

inline QString nameOf(Dwarf_Die& entry) {
    return QString::fromUtf8(dwarf_diename(&entry));
}

inline std::vector<Dwarf_Die> childrenOf(Dwarf_Die& entry) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child;
    for (int end = dwarf_child(&entry, &child); end == 0; end = dwarf_siblingof(&child, &child))
        children.push_back(child);
    return children;
}

/// The scopes of one unit, as in DebugInfo.
[[nodiscard]] std::vector<CodeScope> readScopes(Dwarf_Die& unit, const ptx::Module& module,
                                                const DebugSections& sections,
                                                const std::function<TypeId(Dwarf_Die&)>& typeOf);

} // namespace warpdesk::debuginfo

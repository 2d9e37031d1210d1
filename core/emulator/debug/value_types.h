#pragma once

#include "core/inspect/debuginfo/debug_info.h"
#include "core/launch/data/element_type.h"

namespace warpdesk::emulator {

using debuginfo::TypeId;
using TypeKind = debuginfo::Type::Kind;

/// A module's debug information, with the types that expressions need besides. Each array has one extent.
class ValueTypes {
public:
    explicit ValueTypes(debuginfo::DebugInfo info);

    [[nodiscard]] const debuginfo::DebugInfo& info() const { return info_; }
    [[nodiscard]] const debuginfo::Type& operator[](TypeId type) const { return info_.resolved(type); }
    [[nodiscard]] qint64 sizeOf(TypeId type) const;
    /// Also for the classes that hold one half.
    [[nodiscard]] std::optional<ElementType> numberIn(TypeId type) const;
    /// With those of its bases and of its members that have no name, each at its offset in the whole.
    [[nodiscard]] QList<debuginfo::Member> membersOf(TypeId type) const;

    [[nodiscard]] TypeId of(ElementType number) const { return firstNumber_ + static_cast<TypeId>(number); }
    [[nodiscard]] TypeId boolean() const { return firstNumber_ - 1; }
    [[nodiscard]] TypeId triple() const { return firstNumber_ - 2; }

private:
    debuginfo::DebugInfo info_;
    TypeId firstNumber_ = 0;
};

} // namespace warpdesk::emulator

#include "core/base/demangle.h"
#include "core/inspect/debuginfo/debug_info.h"
#include "core/inspect/debuginfo/dwarf_entries.h"

#include <QRegularExpression>

#include <span>
#include <unordered_map>

namespace warpdesk::debuginfo {
namespace {

Type::Kind kindOfNumber(Dwarf_Die& entry) {
    switch (numberOf(entry, DW_AT_encoding).value_or(0)) {
    case DW_ATE_signed:
    case DW_ATE_signed_char: return Type::Kind::Signed;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF: return Type::Kind::Unsigned;
    case DW_ATE_float: return Type::Kind::Float;
    case DW_ATE_boolean: return Type::Kind::Boolean;
    default: return Type::Kind::Unknown;
    }
}

Type::Kind kindOfType(Dwarf_Die& entry) {
    if (dwarf_hasattr(&entry, DW_AT_declaration) != 0)
        return Type::Kind::Unknown;
    switch (dwarf_tag(&entry)) {
    case DW_TAG_base_type: return kindOfNumber(entry);
    case DW_TAG_unspecified_type: return nameOf(entry) == "void" ? Type::Kind::Void : Type::Kind::Unknown;
    case DW_TAG_enumeration_type: return Type::Kind::Enumeration;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: return Type::Kind::Pointer;
    case DW_TAG_array_type: return Type::Kind::Array;
    case DW_TAG_class_type:
    case DW_TAG_structure_type: return Type::Kind::Struct;
    case DW_TAG_union_type: return Type::Kind::Union;
    case DW_TAG_typedef:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type: return Type::Kind::Alias;
    case DW_TAG_const_type: return Type::Kind::Const;
    case DW_TAG_subroutine_type: return Type::Kind::Function;
    default: return Type::Kind::Unknown;
    }
}

/// A compiler names a kernel's code by a label at its start, not by the kernel's symbol.
QHash<QByteArray, QString> kernelsByLabel(const ptx::Module& module) {
    QHash<QByteArray, QString> kernels;
    for (const ptx::Function* entry : module.entries())
        for (ptx::TokenReader tokens(QByteArrayView(module.text).first(entry->body.end), entry->body.begin);
             !tokens.atEnd();)
            if (const std::string_view label = tokens.take().text;
                label.find("func_begin") != std::string_view::npos && tokens.peek().is(':')) {
                kernels.insert(QByteArrayView(label).toByteArray(), module.string(entry->name));
                break;
            }
    return kernels;
}

/// Nothing here recurses, so no depth of types or scopes can exhaust the stack.
class DwarfReader {
public:
    DwarfReader(const ptx::Module& module, const DebugSections& sections)
        : module_(module), sections_(sections), kernels_(kernelsByLabel(module)),
          addressBytes_(addressSize(module.header.platform()) / 8) {}

    DebugInfo read(Dwarf* dwarf, Scopes wanted) {
        std::vector<Dwarf_Die> scopes;
        Dwarf_Die top;
        for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &top, nullptr) == 0;)
            scopes.push_back(top);
        // Linked modules have the same labels, so only those of the first can be told.
        if (wanted == Scopes::Read && !scopes.empty())
            info_.scopes =
                readScopes(scopes.front(), module_, sections_, [this](Dwarf_Die& entry) { return typeOf(entry); });
        while (!scopes.empty()) {
            std::vector<Dwarf_Die> entries = childrenOf(scopes.back());
            scopes.pop_back();
            for (Dwarf_Die& entry : entries) {
                const int tag = dwarf_tag(&entry);
                if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                    tag == DW_TAG_inlined_subroutine)
                    scopes.push_back(entry);
                if (tag == DW_TAG_subprogram)
                    readKernel(entry);
                else if (tag == DW_TAG_variable)
                    readVariable(entry);
            }
        }
        while (!unread_.empty()) {
            auto [id, entry] = unread_.back();
            unread_.pop_back();
            Type type = readType(entry);
            info_.types[id] = std::move(type);
        }
        return std::move(info_);
    }

private:
    void readKernel(Dwarf_Die& entry) {
        Dwarf_Addr start = 0;
        const QString symbol = dwarf_lowpc(&entry, &start) == 0 ? kernels_.value(sections_.symbolAt(start)) : QString();
        if (symbol.isEmpty())
            return;
        QList<Variable> parameters;
        for (Dwarf_Die& child : childrenOf(entry))
            if (dwarf_tag(&child) == DW_TAG_formal_parameter)
                parameters.append({nameOf(child), typeOf(child)});
        info_.parameters.insert(symbol, parameters);
    }

    void readVariable(Dwarf_Die& entry) {
        if (const auto address = soleOperandOf(entry, DW_AT_location, DW_OP_addr))
            info_.variables.insert(toString(sections_.symbolAt(*address)), typeOf(entry));
        if (const std::span<const Dwarf_Op> steps = locationOf(entry, DW_AT_location);
            steps.size() == 2 && steps[0].atom == DW_OP_addr && steps[1].atom == DW_OP_plus_uconst)
            info_.locals[toString(sections_.symbolAt(steps[0].number))].append(
                {nameOf(entry), typeOf(entry),
                 static_cast<quint64>(boundedSize(static_cast<qint64>(steps[1].number)))});
    }

    /// The type is read later.
    TypeId typeOf(Dwarf_Die& entry) {
        Dwarf_Attribute attribute;
        Dwarf_Die type;
        if (dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr)
            return voidType;
        const auto [known, isNew] = ids_.try_emplace(dwarf_dieoffset(&type), info_.types.size());
        if (isNew) {
            info_.types.emplace_back();
            unread_.emplace_back(known->second, type);
        }
        return known->second;
    }

    Type readType(Dwarf_Die& entry) {
        // nvcc makes up names for what has none, such as a lambda's class.
        static const QRegularExpression madeUp(R"(\A(?:__[CE]\d+\z|_Z))");
        Type type{.kind = kindOfType(entry), .name = nameOf(entry), .target = typeOf(entry)};
        type.isReference = type.kind == Type::Kind::Pointer && dwarf_tag(&entry) != DW_TAG_pointer_type;
        if (type.name.contains(madeUp))
            type.name.clear();
        type.size = type.kind == Type::Kind::Pointer ? addressBytes_
                                                     : boundedSize(numberOf(entry, DW_AT_byte_size).value_or(0));
        for (Dwarf_Die& child : childrenOf(entry)) {
            const int tag = dwarf_tag(&child);
            if (tag == DW_TAG_subrange_type)
                type.extents.append(boundedSize(numberOf(child, DW_AT_count).value_or(0)));
            else if (tag == DW_TAG_enumerator)
                type.enumerators.append(
                    {demangle(nameOf(child)).section("::", -1), numberOf(child, DW_AT_const_value).value_or(0)});
            else if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
                     dwarf_hasattr(&child, DW_AT_declaration) == 0)
                readMember(child, type);
        }
        return type;
    }

    void readMember(Dwarf_Die& entry, Type& owner) {
        const auto offset = soleOperandOf(entry, DW_AT_data_member_location, DW_OP_plus_uconst);
        // A virtual base lies where the object's table says.
        if (!offset && dwarf_hasattr(&entry, DW_AT_data_member_location) != 0)
            owner.kind = Type::Kind::Unknown;
        Member member{.name = nameOf(entry),
                      .type = typeOf(entry),
                      .offset = boundedSize(static_cast<qint64>(offset.value_or(0))),
                      .bitCount =
                          static_cast<int>(std::clamp<qint64>(numberOf(entry, DW_AT_bit_size).value_or(0), 0, 128))};
        // nvcc writes a base class as a member with this prefix.
        if (member.name.startsWith("__b_"))
            member.name.clear();
        if (member.bitCount > 0) {
            const qint64 bit = firstBitOf(entry, member);
            member.offset = bit / 8;
            member.firstBit = static_cast<int>(bit % 8);
        }
        owner.members.append(member);
    }

    /// Before version 4, DWARF counts from the highest bit of the integer that holds the field.
    static qint64 firstBitOf(Dwarf_Die& entry, const Member& member) {
        const qint64 holderEnd = member.offset + boundedSize(numberOf(entry, DW_AT_byte_size).value_or(0));
        const auto fromTop = static_cast<qint8>(numberOf(entry, DW_AT_bit_offset).value_or(0));
        return boundedSize(numberOf(entry, DW_AT_data_bit_offset).value_or(holderEnd * 8 - fromTop - member.bitCount));
    }

    const ptx::Module& module_;
    const DebugSections& sections_;
    QHash<QByteArray, QString> kernels_;
    qint64 addressBytes_;
    DebugInfo info_;
    std::unordered_map<Dwarf_Off, TypeId> ids_;
    std::vector<std::pair<TypeId, Dwarf_Die>> unread_;
};

} // namespace

DebugInfo readDebugInfo(const ptx::Module& module, Scopes scopes) {
    const DebugSections sections = debugSectionsOf(module);
    QByteArray file = sections.toElf();
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(file.data(), static_cast<std::size_t>(file.size())),
                                                  elf_end);
    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
        elf ? dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
    return dwarf ? DwarfReader(module, sections).read(dwarf.get(), scopes) : DebugInfo();
}

} // namespace warpdesk::debuginfo

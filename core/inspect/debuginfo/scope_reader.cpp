#include "core/base/demangle.h"
#include "core/inspect/debuginfo/dwarf_entries.h"
#include "core/ptx/body.h"

namespace warpdesk::debuginfo {
namespace {

/// The number of a PTX register is the letters of its name.
QByteArray registerNameOf(quint64 number) {
    QByteArray name;
    for (; number != 0; number >>= 8)
        name.prepend(static_cast<char>(number));
    return name;
}

class ScopeReader {
public:
    ScopeReader(const ptx::Module& module, const DebugSections& sections) : sections_(sections) {
        for (const ptx::Function& function : module.functions)
            ptx::forEachStatement(module, function, [&](const ptx::Statement& statement) {
                if (statement.kind == ptx::Statement::Kind::Label)
                    labelLines_.try_emplace(module.view(statement.name), statement.line);
            });
    }

    std::vector<CodeScope> read(Dwarf_Die& unit, const std::function<TypeId(Dwarf_Die&)>& typeOf) {
        for (std::vector<std::pair<Dwarf_Die, int>> open{{unit, 0}}; !open.empty();) {
            auto [outer, scope] = open.back();
            open.pop_back();
            for (Dwarf_Die& entry : childrenOf(outer)) {
                const int tag = dwarf_tag(&entry);
                if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
                    scopes_[scope].variables.append({nameOf(entry), typeOf(entry),
                                                     static_cast<int>(numberOf(entry, DW_AT_decl_line).value_or(0)),
                                                     tag == DW_TAG_formal_parameter, locationsOf(entry)});
                else if (tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
                    open.emplace_back(entry, scope);
                else if (const auto inner = addScope(entry, scope))
                    open.emplace_back(entry, *inner);
            }
        }
        return std::move(scopes_);
    }

private:
    [[nodiscard]] PtxRange rangeOf(Dwarf_Addr begin, Dwarf_Addr end) const {
        const auto lineOf = [&](Dwarf_Addr address) {
            const auto found = labelLines_.find(sections_.symbolAt(address).toStdString());
            return found != labelLines_.end() ? found->second : 0;
        };
        return {lineOf(begin), lineOf(end)};
    }

    std::optional<int> addScope(Dwarf_Die& entry, int parent) {
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        if (dwarf_lowpc(&entry, &begin) != 0 || dwarf_highpc(&entry, &end) != 0)
            return std::nullopt;
        const QString name = plainName(nameOf(entry));
        const auto index = static_cast<int>(scopes_.size());
        scopes_.push_back({dwarf_tag(&entry) == DW_TAG_lexical_block ? QString()
                           : name.isEmpty()                          ? "(unnamed)"
                                                                     : name,
                           rangeOf(begin, end), static_cast<int>(numberOf(entry, DW_AT_call_file).value_or(0)),
                           static_cast<int>(numberOf(entry, DW_AT_call_line).value_or(0)), parent});
        scopes_[parent].children.append(index);
        return index;
    }

    /// Nothing for steps that this reader does not know.
    [[nodiscard]] std::optional<Location> locationFrom(std::span<const Dwarf_Op> steps) const {
        using enum Location::Kind;
        if (steps.size() == 1 && steps[0].atom == DW_OP_regx)
            return Location{InRegister, registerNameOf(steps[0].number)};
        if (steps.size() == 1 && steps[0].atom == DW_OP_bregx)
            return Location{AtRegister, registerNameOf(steps[0].number), static_cast<qint64>(steps[0].number2)};
        if (steps.size() == 1 && steps[0].atom == DW_OP_addr)
            return Location{InVariable, sections_.symbolAt(steps[0].number)};
        if (steps.size() == 2 && steps[0].atom == DW_OP_addr && steps[1].atom == DW_OP_plus_uconst)
            return Location{InVariable, sections_.symbolAt(steps[0].number), static_cast<qint64>(steps[1].number)};
        const bool isValue = steps.size() == 1 || (steps.size() == 2 && steps[1].atom == DW_OP_stack_value);
        if (isValue && (steps[0].atom == DW_OP_constu || steps[0].atom == DW_OP_consts))
            return Location{Constant, {}, static_cast<qint64>(steps[0].number)};
        return std::nullopt;
    }

    void addPieces(std::span<const Dwarf_Op> steps, PtxRange range, QList<Location>& locations) const {
        for (qint64 offset = 0; !steps.empty();) {
            const auto count =
                static_cast<std::size_t>(std::ranges::find(steps, DW_OP_piece, &Dwarf_Op::atom) - steps.begin());
            const qint64 bytes = count < steps.size() ? boundedSize(static_cast<qint64>(steps[count].number)) : 0;
            if (std::optional<Location> location = locationFrom(steps.first(count))) {
                location->range = range;
                location->pieceOffset = offset;
                location->pieceBytes = bytes;
                locations.append(*location);
            }
            offset = boundedSize(offset + bytes);
            steps = steps.subspan(std::min(count + 1, steps.size()));
        }
    }

    [[nodiscard]] QList<Location> locationsOf(Dwarf_Die& entry) const {
        if (const auto value = numberOf(entry, DW_AT_const_value))
            return {{.offset = *value}};
        QList<Location> locations;
        Dwarf_Attribute attribute;
        if (dwarf_attr(&entry, DW_AT_location, &attribute) == nullptr)
            return locations;
        Dwarf_Addr base = 0;
        Dwarf_Addr begin = 0;
        Dwarf_Addr end = 0;
        Dwarf_Op* steps = nullptr;
        std::size_t count = 0;
        for (ptrdiff_t next = 0;
             (next = dwarf_getlocations(&attribute, next, &base, &begin, &end, &steps, &count)) > 0;)
            addPieces({steps, count}, begin == 0 ? PtxRange() : rangeOf(begin, end), locations);
        return locations;
    }

    const DebugSections& sections_;
    std::unordered_map<std::string_view, int> labelLines_;
    std::vector<CodeScope> scopes_{1};
};

} // namespace

std::vector<CodeScope> readScopes(Dwarf_Die& unit, const ptx::Module& module, const DebugSections& sections,
                                  const std::function<TypeId(Dwarf_Die&)>& typeOf) {
    return ScopeReader(module, sections).read(unit, typeOf);
}

} // namespace warpdesk::debuginfo

#include "core/launch/signature.h"

#include "core/base/demangle.h"
#include "core/inspect/call_graph.h"
#include "core/launch/declarations.h"
#include "core/launch/entry_rules.h"
#include "core/launch/struct_value.h"
#include "core/ptx/signature.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpdesk {
namespace {

/// All that the PTX alone says.
Slot slotFromPtx(const ptx::Module& module, const ptx::Variable& variable) {
    const QString type = module.string(variable.type).mid(1);
    Slot slot{.name = demangle(module.string(variable.name)),
              .symbol = module.string(variable.name),
              .declaredType = variable.count == 1 && !variable.isArray ? type : fill("%1[%2]", type, variable.count),
              .size = variable.bytes(),
              .type = elementTypeNamed(QString(type).replace('s', 'i')),
              .isTypedByPtx = true,
              .alignment = std::max({variable.alignment, variable.elementBytes, 1})};
    const bool isParameter = variable.space == ptx::Space::Parameter;
    const bool holdsAddress = isParameter && slot.size == (module.header.platform() == Platform::X64 ? 8 : 4) &&
                              !(slot.type && isFloat(*slot.type));
    if (slot.declaredType != type) {
        slot.kind = isParameter ? Slot::Kind::Struct : Slot::Kind::Array;
    } else if (holdsAddress && module.string({variable.type.end, variable.name.begin}).contains(".ptr")) {
        slot.kind = Slot::Kind::Pointer;
        slot.type.reset();
    } else if (holdsAddress) {
        slot.kind = Slot::Kind::ScalarOrPointer;
    }
    return slot;
}

bool fieldsFill(const QList<ElementType>& fields, const Slot& slot) {
    auto value = parseStruct('{' + QStringList(fields.size(), "0").join(',') + '}', fields);
    if (value)
        value->padTo(slot.alignment);
    return value && (slot.size == 0 || value->bytes.size() == slot.size);
}

/// Adds what the source says of a value, as far as it agrees with the size that the compiler gave.
void describeValue(Slot& slot, const SourceType& type, const Declarations& declarations) {
    if (type.element && slot.size == sizeOf(*type.element) * type.lanes) {
        slot.kind = type.lanes == 1 ? Slot::Kind::Scalar : Slot::Kind::Struct;
        slot.type = type.element;
        slot.lanes = type.lanes;
        slot.isTypedByPtx = false;
        if (type.lanes > 1)
            slot.fields.fill(*type.element, type.lanes);
    } else if (const auto fields = declarations.fieldsOf(type.name); !fields.isEmpty() && fieldsFill(fields, slot)) {
        slot.kind = Slot::Kind::Struct;
        slot.fields = fields;
    }
}

void describeElements(Slot& slot, Slot::Kind kind, const SourceType& type) {
    slot.kind = kind;
    slot.type = type.element;
    slot.lanes = type.lanes;
    slot.isReadOnly = type.isConst;
    slot.isTypedByPtx = false;
}

/// "float const*" the way that people write it.
QString withConstFirst(QString type) {
    static const QRegularExpression trailingConst(R"(^([^*&]+) const\b)");
    return type.remove(" restrict").replace(trailingConst, R"(const \1)");
}

/// The types of a mangled name, which are certain, under the names of the overload that agrees with them most.
/// For a plain name the source is all there is, and gives a type only where its declarations agree.
QList<Declaration> declaredParameters(const QString& symbol, qsizetype count, const Declarations& source) {
    const QString plain = plainName(symbol);
    QList<QList<Declaration>> lists = source.parameterLists(unqualifiedName(plain));
    lists.removeIf([&](const QList<Declaration>& list) { return list.size() != count; });
    const QString inParentheses = demangle(symbol).sliced(plain.size());
    const QStringList mangled = splitList(inParentheses.mid(1, inParentheses.size() - 2));
    const bool isMangled = mangled.size() == count;
    const auto agreement = [&](const QList<Declaration>& list) {
        int agreeing = 0;
        for (qsizetype index = 0; isMangled && index < count; ++index)
            agreeing += source.resolve(list[index].type) == source.resolve(mangled[index]) ? 1 : 0;
        return agreeing;
    };
    QList<Declaration> parameters =
        lists.isEmpty() ? QList<Declaration>(count) : *std::ranges::max_element(lists, {}, agreement);
    for (qsizetype index = 0; index < count; ++index) {
        QString& type = parameters[index].type;
        const auto differs = [&](const QList<Declaration>& list) {
            return source.resolve(list[index].type) != source.resolve(type);
        };
        if (isMangled)
            type = withConstFirst(mangled[index]);
        else if (std::ranges::any_of(lists, differs))
            type.clear();
    }
    return parameters;
}

Slot variableSlot(const ptx::Module& module, const ptx::Variable& variable, const Declarations& declarations,
                  const QHash<QString, QString>& types) {
    Slot slot = slotFromPtx(module, variable);
    // A static variable lies in a namespace that the compiler made up.
    if (slot.name.startsWith("_INTERNAL_"))
        slot.name = slot.name.section("::", 1);
    const QString written = types.value(slot.name.section("::", -1));
    if (written.isEmpty())
        return slot;
    slot.declaredType = written;
    const SourceType type = declarations.resolve(written);
    if (!type.isPointer)
        describeValue(slot, type, declarations);
    else if (slot.kind == Slot::Kind::Array)
        describeElements(slot, Slot::Kind::Array, type);
    return slot;
}

int gridDimensionsOf(const ptx::Module& module, const ptx::Function& entry) {
    const auto functions = withCallees(module, module.string(entry.name));
    const auto reads = [&](std::string_view name) {
        return std::ranges::any_of(functions, [&](const ptx::Function* function) {
            return module.view(function->body).find(name) != std::string_view::npos;
        });
    };
    return reads("%ctaid.z") ? 3 : reads("%ctaid.y") ? 2 : 1;
}

int gridDimensionsOf(const QString& openClBody) {
    static const QRegularExpression index(R"(\bget_(?:global|group)_id\s*\(\s*([12])\b)");
    int dimensions = 1;
    for (const auto& match : index.globalMatch(openClBody))
        dimensions = std::max(dimensions, match.captured(1).toInt() + 1);
    return dimensions;
}

} // namespace

Signature signatureOf(const ptx::Module& module, const ptx::Function& entry, const QByteArray& source) {
    const Declarations declarations(source == module.text ? QByteArray() : source, false);
    const std::vector<ptx::Variable> parameters = ptx::parameterVariables(module, entry);
    const QList<Declaration> declared =
        declaredParameters(module.string(entry.name), std::ssize(parameters), declarations);
    Signature signature{.dimensions = gridDimensionsOf(module, entry)};
    for (auto declaration = declared.begin(); const ptx::Variable& parameter : parameters) {
        Slot& slot = signature.parameters.emplace_back(slotFromPtx(module, parameter));
        const auto& [written, name] = *declaration++;
        // "kernel_param_2" says no more than "param_2".
        slot.name = name.isEmpty() ? slot.symbol.sliced(slot.symbol.lastIndexOf("_param_") + 1) : name;
        if (written.isEmpty())
            continue;
        slot.declaredType = written;
        const SourceType type = declarations.resolve(written);
        if (!type.isPointer)
            describeValue(slot, type, declarations);
        else if (slot.kind == Slot::Kind::Pointer || slot.kind == Slot::Kind::ScalarOrPointer)
            describeElements(slot, Slot::Kind::Pointer, type);
    }
    const QHash<QString, QString> types = declarations.variableTypes();
    for (const ptx::Variable& variable : module.variables)
        if (ptx::isUsersVariable(module, variable))
            signature.symbols.append(variableSlot(module, variable, declarations, types));
    return signature;
}

Signature signatureOf(const OpenClKernel& kernel, const QByteArray& source) {
    const Declarations declarations(source, true);
    const QList<Declaration> written = declaredParameters(kernel.name, kernel.parameters.size(), declarations);
    Signature signature{.dimensions = gridDimensionsOf(declarations.bodyOf(kernel.name))};
    for (auto inSource = written.begin(); const QString& parameter : kernel.parameters) {
        const QString name = parameter.section(' ', -1);
        Slot& slot = signature.parameters.emplace_back(Slot{
            .kind = Slot::Kind::Struct, .name = name, .symbol = name, .declaredType = parameter.section(' ', 0, -2)});
        SourceType type = declarations.resolve(slot.declaredType);
        // The device leaves "const" out of a type's name.
        type.isConst = declarations.resolve(inSource++->type).isConst || parameter.startsWith("__constant ");
        if (type.isPointer) {
            slot.size = sizeof(void*);
            describeElements(slot, parameter.startsWith("__local ") ? Slot::Kind::LocalMemory : Slot::Kind::Pointer,
                             type);
        } else {
            slot.size = type.element ? sizeOf(*type.element) * type.lanes : 0;
            describeValue(slot, type, declarations);
        }
    }
    return signature;
}

} // namespace warpdesk

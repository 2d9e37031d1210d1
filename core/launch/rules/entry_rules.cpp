#include "core/launch/rules/entry_rules.h"

#include "core/base/demangle.h"
#include "core/inspect/call_graph.h"
#include "core/ptx/body.h"
#include "core/ptx/missing_function.h"
#include "core/ptx/symbols.h"
#include "core/ptx/tuner.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <array>

namespace warpdesk {
namespace {

QSet<QString> undefinedNames(const ptx::Module& module) {
    QSet<QString> names;
    for (const ptx::Variable& variable : module.variables)
        if (variable.isExtern() && variable.isInDeviceMemory())
            names.insert(module.string(variable.name));
    for (const ptx::Function& function : module.functions)
        if (function.body.isEmpty())
            names.insert(module.string(function.name));
    for (const ptx::Definition& definition : ptx::definitionsOf(module))
        names.remove(module.string(definition.name));
    for (const ptx::Alias& alias : ptx::aliasesOf(module))
        names.remove(module.string(alias.name));
    names.removeIf(ptx::isProvidedByDriver);
    return names;
}

/// What some code has of the parts of a barrier across the grid.
struct GridBarrierParts {
    bool readsWorkspace = false; ///< The driver passes the barrier's address in %envreg1 and %envreg2.
    bool hasAtomic = false;
    bool ordersMemory = false;
    bool callsUnknownCode = false;
    bool callsRuntimeBarrier = false; ///< That of the device runtime, which Numba and CUDA 10 use.

    void addInstruction(std::string_view opcode) {
        const auto has = [&](std::string_view part) { return opcode.find(part) != std::string_view::npos; };
        if (has(".shared") || has(".cta"))
            return;
        hasAtomic |= opcode.starts_with("atom.") || opcode.starts_with("red.");
        ordersMemory |= opcode.starts_with("membar") || opcode.starts_with("fence") ||
                        std::ranges::any_of(std::array{".volatile", ".relaxed", ".acq", ".release"}, has);
    }

    /// With -G, this_grid() reads the workspace's address even if nothing uses it, so that alone proves nothing.
    [[nodiscard]] bool makeABarrier() const {
        return callsRuntimeBarrier || (readsWorkspace && (callsUnknownCode || (hasAtomic && ordersMemory)));
    }
};

bool synchronizesGrid(const ptx::Module& module, const ptx::Function& entry) {
    if (!module.text.contains("%envreg") && !module.text.contains("cudaCGSynchronize"))
        return false;
    const QSet<QString> undefined = undefinedNames(module);
    GridBarrierParts parts;
    for (const ptx::Function* function : withCallees(module, module.string(entry.name)))
        ptx::forEachStatement(module, *function, [&](const ptx::Statement& statement) {
            if (statement.kind != ptx::Statement::Kind::Instruction)
                return;
            const std::string_view opcode = module.view(statement.name);
            parts.addInstruction(opcode);
            for (const ptx::Span operand : statement.operands) {
                const std::string_view name = module.view(operand);
                parts.readsWorkspace |= name == "%envreg1" || name == "%envreg2";
                parts.callsRuntimeBarrier |= name.starts_with("cudaCGSynchronize");
                parts.callsUnknownCode |= opcode.starts_with("call") && undefined.contains(module.string(operand));
            }
        });
    return parts.makeABarrier();
}

} // namespace

EntryRules directiveRulesOf(const ptx::Module& module, const ptx::Function& entry) {
    const Tuning tuning = ptx::ownTuning(module, entry);
    EntryRules rules{tuning.requiredThreads, tuning.maxThreads};
    for (const ptx::Directive& directive : entry.directives) {
        const std::string_view name = module.view(directive.name);
        if (name.ends_with("reqnctapercluster"))
            rules.requiredCluster = directive.extents();
        if (name.ends_with("maxclusterrank"))
            rules.maxClusterBlocks = directive.extents().x;
        rules.needsCluster |= name.ends_with("explicitcluster");
        rules.gridCountsClusters |= name.ends_with("blocksareclusters");
    }
    return rules;
}

EntryRules rulesOf(const ptx::Module& module, const ptx::Function& entry) {
    EntryRules rules = directiveRulesOf(module, entry);
    rules.synchronizesGrid = synchronizesGrid(module, entry);
    return rules;
}

Result<> checkExternals(const ptx::Module& module) {
    const QSet<QString> undefined = undefinedNames(module);
    if (undefined.isEmpty())
        return {};
    static const QRegularExpression identifier(R"([\w$]+)");
    QStringList used;
    for (const ptx::Function& function : module.functions)
        ptx::forEachStatement(module, function, [&](const ptx::Statement& statement) {
            for (const ptx::Span operand : statement.operands)
                if (const QString name = identifier.match(module.string(operand)).captured(); undefined.contains(name))
                    used.append(demangle(name));
        });
    used.removeDuplicates();
    if (used.isEmpty())
        return {};
    const QString remedy = ptx::remedyForMissingInstruction(used.first());
    return fail(ErrorKind::Rejected, fill("The code has unresolved externals: %1.", used.join("; ")),
                !remedy.isEmpty() ? remedy : "Link the files that define them (Linked files in the build options).");
}

QStringList deviceVariablesOf(const ptx::Module& module) {
    QStringList names;
    for (const ptx::Variable& variable : module.variables)
        if (!variable.isExtern() && variable.isInDeviceMemory())
            names.append(module.string(variable.name));
    return names;
}

} // namespace warpdesk

#include "core/launch/entry_rules.h"

#include "core/base/demangle.h"
#include "core/ptx/body.h"
#include "core/ptx/symbols.h"
#include "core/ptx/tuner.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <limits>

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
    names.removeIf([](const QString& name) { return isRuntimeFunction(name) || name.startsWith("__cuda_syscall"); });
    return names;
}

} // namespace

bool isRuntimeFunction(const QString& name) {
    return QStringList{"vprintf", "malloc", "free", "__assertfail"}.contains(name);
}

EntryRules rulesOf(const ptx::Module& module, const ptx::Function& entry) {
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
    // The driver passes the grid's barrier in these registers.
    rules.synchronizesGrid = module.view(entry.body).find("%envreg") != std::string_view::npos;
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
    return fail(ErrorKind::Rejected, fill("The code has unresolved externals: %1.", used.join("; ")),
                "Link the files that define them (--link FILE, or Linked files in the build options).");
}

QStringList deviceVariablesOf(const ptx::Module& module) {
    QStringList names;
    for (const ptx::Variable& variable : module.variables)
        if (!variable.isExtern() && variable.isInDeviceMemory())
            names.append(module.string(variable.name));
    return names;
}

} // namespace warpdesk

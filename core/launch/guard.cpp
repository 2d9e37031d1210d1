#include "core/launch/guard.h"

#include "core/base/demangle.h"
#include "core/inspect/call_graph.h"
#include "core/launch/entry_rules.h"
#include "core/ptx/body.h"
#include "core/ptx/edit.h"

#include <QSet>

#include <algorithm>

namespace warpdesk {
namespace {

/// The names whose mention rules a guard out, and why.
QHash<QString, QString> unguardableNames(const ptx::Module& module) {
    QHash<QString, QString> names{{"%nctaid", "reads the grid's size"}, {"%nclusterid", "reads the grid's size"}};
    for (const ptx::Variable& variable : module.variables)
        if (variable.space == ptx::Space::Shared)
            names.insert(module.string(variable.name), "uses shared memory");
    for (const ptx::Function& function : module.functions)
        if (const QString name = module.string(function.name);
            function.linkage == ptx::Linkage::Extern && !isRuntimeFunction(name))
            names.insert(name, fill("calls %1, whose code is elsewhere", plainName(name)));
    return names;
}

/// Empty for a statement that lets other threads leave.
QString obstacleIn(const ptx::Module& module, const ptx::Statement& statement, const QHash<QString, QString>& names) {
    static const QSet<QString> barriers{"bar", "barrier", "mbarrier"};
    static const QSet<QString> collectives{"shfl",     "vote",      "match",   "redux",     "activemask",
                                           "elect",    "wmma",      "mma",     "wgmma",     "ldmatrix",
                                           "stmatrix", "movmatrix", "tcgen05", "setmaxnreg"};
    const QString name = module.string(statement.name);
    const QString opcode = name.section('.', 0, 0);
    if (name == ".callprototype" || name == ".calltargets")
        return "calls through a pointer";
    if (std::ranges::any_of(statement.variables,
                            [](const ptx::Variable& variable) { return variable.space == ptx::Space::Shared; }))
        return "uses shared memory";
    if (statement.kind != ptx::Statement::Kind::Instruction)
        return {};
    if (barriers.contains(opcode))
        return "has a barrier";
    if (collectives.contains(opcode))
        return fill("has a warp collective, %1", opcode);
    if (name.contains(".shared"))
        return "uses shared memory";
    for (const ptx::Span operand : statement.operands)
        for (ptx::TokenReader tokens(QByteArrayView(module.text).first(operand.end), operand.begin); !tokens.atEnd();)
            if (const auto found = names.constFind(module.string(tokens.take().span).section('.', 0, 0));
                found != names.constEnd())
                return *found;
    return {};
}

} // namespace

std::optional<Error> whyNoGuard(const ptx::Module& module, const ptx::Function& entry) {
    const QHash<QString, QString> names = unguardableNames(module);
    std::optional<Error> refusal;
    for (const ptx::Function* function : withCallees(module, module.string(entry.name)))
        ptx::forEachStatement(module, *function, [&](const ptx::Statement& statement) {
            const QString obstacle = refusal ? QString() : obstacleIn(module, statement, names);
            if (!obstacle.isEmpty())
                refusal = Error{ErrorKind::Rejected,
                                fill("%1 cannot be guarded: %2 %3 (PTX line %4).", plainName(module.string(entry.name)),
                                     function->isEntry ? "it" : plainName(module.string(function->name)), obstacle,
                                     statement.line),
                                "Check the index in the kernel itself, or choose a block that divides the size."};
        });
    return refusal;
}

Result<QByteArray> addGuard(const ptx::Module& module, const ptx::Function& entry, Dim3 size) {
    if (const auto refusal = whyNoGuard(module, entry))
        return tl::unexpected(*refusal);
    // Before PTX 2.0 the special registers had 16 bits.
    const char* read = module.header.version && module.header.version < Version(2, 0) ? "cvt.u32.u16" : "mov.u32";
    QString check = " { .reg .pred %guard_past; .reg .u32 %guard_block, %guard_size, %guard_index;";
    for (const auto& [axis, length] : {std::pair("x", size.x), std::pair("y", size.y), std::pair("z", size.z)})
        check += fill(" %1 %guard_block, %ctaid.%2; %1 %guard_size, %ntid.%2; %1 %guard_index, %tid.%2;"
                      " mad.lo.u32 %guard_index, %guard_block, %guard_size, %guard_index;"
                      " setp.ge.u32 %guard_past, %guard_index, %3; @%guard_past ret;",
                      read, axis, length);
    const int start = entry.body.begin + 1;
    return ptx::applyEdits(module.text, {{{start, start}, check.toLatin1() + " }"}});
}

} // namespace warpdesk

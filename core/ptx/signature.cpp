#include "core/ptx/signature.h"

#include "core/base/format.h"
#include "core/ptx/body.h"

#include <QRegularExpression>

namespace warpdesk::ptx {

std::vector<Variable> parameterVariables(const Module& module, const Function& entry) {
    std::vector<Variable> parameters = entry.parameters;
    // Before PTX 1.4 an entry declared its parameters in its body.
    if (module.header.version && module.header.version < Version(1, 4))
        forEachStatement(module, entry, [&](const Statement& statement) {
            for (const Variable& variable : statement.variables)
                if (variable.space == Space::Parameter)
                    parameters.push_back(variable);
        });
    return parameters;
}

QList<Parameter> parametersOf(const Module& module, const Function& entry) {
    QList<Parameter> parameters;
    for (const Variable& variable : parameterVariables(module, entry)) {
        const QString type = module.string(variable.type).mid(1);
        parameters.append({module.string(variable.name),
                           variable.isArray || variable.count != 1 ? fill("%1[%2]", type, variable.count) : type,
                           variable.bytes()});
    }
    return parameters;
}

bool isUsersVariable(const Module& module, const Variable& variable) {
    static const QRegularExpression generated(
        R"(^(?:\$|_\$|__(?:cudart|unnamed|nv|const_|T\d|PRETTY|func)|_Z[ZTG])|_INTERNAL_.*(?:4cuda|6thrust|3cub))");
    return variable.isInDeviceMemory() && !variable.isExtern() && !module.view(variable.type).ends_with("ref") &&
           !module.string(variable.name).contains(generated);
}

} // namespace warpdesk::ptx

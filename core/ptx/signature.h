#pragma once

#include "core/ptx/module.h"

#include <QList>

namespace warpdesk {

struct Parameter {
    QString name;
    QString type; ///< "u64", or "b8[16]" for a struct passed by value.
    qint64 size = 0;

    bool operator==(const Parameter&) const = default;
};

namespace ptx {

[[nodiscard]] std::vector<Variable> parameterVariables(const Module& module, const Function& entry);
[[nodiscard]] QList<Parameter> parametersOf(const Module& module, const Function& entry);

/// A `__device__` or `__constant__` one that the module defines, and none of the strings, tables and function objects
/// that compilers and libraries keep there.
[[nodiscard]] bool isUsersVariable(const Module& module, const Variable& variable);

} // namespace ptx
} // namespace warpdesk

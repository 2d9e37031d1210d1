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

} // namespace ptx
} // namespace warpdesk

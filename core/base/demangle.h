#pragma once

#include "core/base/result.h"

namespace warpdesk {

/// "transpose<32>(float const*, int)" for a mangled name; any other name, or one past the limits, as it is.
[[nodiscard]] QString demangle(const QString& symbol);

/// The demangled name without its parameters: "transpose<32>".
[[nodiscard]] QString plainName(const QString& symbol);

/// Without template arguments and namespaces too: "transpose". It takes a plain name as well.
[[nodiscard]] QString unqualifiedName(const QString& symbol);

/// The first few, demangled, for a message: "f(int); g(); and 3 more".
[[nodiscard]] QString listOfNames(const QStringList& symbols);

/// The one symbol that `wanted` means: as a mangled name, else as a demangled or plain one, else without template
/// arguments or namespaces. Numbers among those need no suffix or cast. The Error lists the candidates.
[[nodiscard]] Result<QString> findKernel(const QStringList& symbols, const QString& wanted);

/// At most `length` characters, cut in the middle: the instances of a template often differ only near their ends.
[[nodiscard]] inline QString shortened(const QString& name, qsizetype length) {
    return name.size() <= length ? name : name.first(length / 2) + "…" + name.last((length - 1) / 2);
}

} // namespace warpdesk

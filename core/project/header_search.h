#pragma once

#include <QProcessEnvironment>
#include <QStringList>

#include <optional>
#include <stop_token>

namespace warpdesk {

struct HeaderSearch {
    QString source;        ///< The path of the file being built.
    QString projectFolder; ///< Empty: the project around the source.
    QString python;        ///< An interpreter or an environment's folder. Empty: the active environment, else PATH's.
    QProcessEnvironment environment;
    std::stop_token stop;
};

struct FoundHeader {
    QStringList flags;   ///< In nvcc's spelling. None can start a program. The user's own go over them.
    QString origin;      ///< One sentence that says where the header and the flags are from.
    QStringList watched; ///< The scripts that flags were read from.

    bool operator==(const FoundHeader&) const = default;
};

/// Looks for a header that the compiler did not find, `name` being what the #include spells: in the project, then among
/// the Python's packages. No program is run.
[[nodiscard]] std::optional<FoundHeader> findHeader(const QString& name, const HeaderSearch& search);

} // namespace warpdesk

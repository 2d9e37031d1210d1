#pragma once

#include "core/base/result.h"

#include <QStringList>

/// Text cut into words, as each of the programs on the way to a compiler cuts it.
namespace warpdesk {

struct ShellLine {
    QList<QStringList> commands; ///< Those between &&, ||, |, ; and line ends, without their redirections.
    bool expands = false;        ///< A shell would replace a $ or ` expression in it. Here that stays as it is.

    /// Those of all its commands.
    [[nodiscard]] QStringList words() const;
};

[[nodiscard]] Result<ShellLine> splitShellLine(const QString& text);

/// As nvcc reads an --options-file: only double quotes group.
[[nodiscard]] QStringList splitOptionsFile(const QString& text);

/// As nvcc reads the value of -D, -I and their kin: a comma parts two values unless it is quoted or escaped. The quotes
/// stay, and the backslashes go.
[[nodiscard]] QStringList splitNvccList(const QString& value);

} // namespace warpdesk

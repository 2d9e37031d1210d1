#pragma once

#include "app/cli/arguments.h"

#include <functional>

namespace warpdesk::cli {

struct Option {
    QString names; ///< "-o,--output".
    QString value; ///< What the help calls its value; empty for a switch.
    QString help;
    /// Called once for each use, in order. It writes into the Arguments that the option was made for.
    std::function<Result<>(const QString& value)> apply;
};

struct OptionGroup {
    QString title;
    QList<Option> options;
};

[[nodiscard]] OptionGroup toolOptions(Arguments& arguments);
[[nodiscard]] OptionGroup tuningOptions(Arguments& arguments);
[[nodiscard]] Option deviceOption(Arguments& arguments);

/// A command's own options, then those of every command that builds.
[[nodiscard]] QList<OptionGroup> withBuildOptions(Arguments& arguments, const QList<Option>& own);

} // namespace warpdesk::cli

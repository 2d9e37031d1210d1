#pragma once

#include "core/workflow/request.h"

/// What the editor can offer while the user types. `before` and `after` are the text on each side of the cursor.
namespace warpdesk {

struct Completion {
    QString word;
    QString help; ///< Empty for the file's own names.
};

struct Completions {
    QString typed; ///< The part of a word that a choice replaces.
    QList<Completion> choices;
};

[[nodiscard]] QString typedWord(Language language, const QString& before);
[[nodiscard]] Completions completionsAt(Language language, const QString& before, const QString& after);

/// A function or an instruction, split round the argument that the cursor is in.
struct CallHelp {
    QString head;
    QString argument;
    QString tail;
    QString summary;
};

[[nodiscard]] std::optional<CallHelp> callHelpAt(Language language, const QString& before, const QString& after);

/// The declaration and the summary of a built-in of CUDA or OpenCL C.
[[nodiscard]] std::optional<CallHelp> builtInHelp(Language language, const QString& name);

} // namespace warpdesk

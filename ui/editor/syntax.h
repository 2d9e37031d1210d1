#pragma once

#include "core/ptx/lexer.h"

#include <QByteArray>
#include <QColor>
#include <QList>

namespace warpdesk {

enum class Syntax { Cuda, Ptx, Sass, Python };

enum class AssemblyStyle : char { Plain, Comment, Opcode, Directive, Register, Number, String, Label };

struct Colouring {
    QByteArray styles;     ///< An AssemblyStyle for each byte.
    QList<ptx::Span> uses; ///< Where the register under the cursor stands.
};

/// Colours PTX or SASS, which are alike enough for one lexer.
[[nodiscard]] Colouring colourAssembly(Syntax syntax, const QByteArray& text, const QByteArray& cursorWord);
[[nodiscard]] QList<std::pair<AssemblyStyle, QColor>> assemblyColours();

/// The opcode, directive, register or label that touches `offset`.
[[nodiscard]] QByteArray assemblyWordAt(const QByteArray& line, int offset);

} // namespace warpdesk

#include "ui/editor/python_lexer.h"

#include "ui/editor/preferences.h"
#include "ui/theme/theme.h"

namespace warpdesk {

PythonLexer::PythonLexer(QObject* parent) : QsciLexerPython(parent) {
    const Theme& colours = theme();
    setDefaultFont(editorFont());
    setDefaultPaper(colours.base);
    setDefaultColor(colours.text);
    setFont(editorFont());
    setPaper(colours.base);
    setColor(colours.text);
    for (const int style : {Comment, CommentBlock})
        setColor(colours.comment, style);
    for (const int style : {DoubleQuotedString, SingleQuotedString, TripleDoubleQuotedString, TripleSingleQuotedString})
        setColor(colours.string, style);
    setColor(colours.number, Number);
    setColor(colours.keyword, Keyword);
    setColor(colours.label, Decorator);
    setFoldCompact(false);
}

} // namespace warpdesk

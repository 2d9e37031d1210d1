#pragma once

#include <Qsci/qscilexerpython.h>

namespace warpdesk {

/// For the source of a Triton kernel, in the colours that the theme has when it is made.
class PythonLexer : public QsciLexerPython {
public:
    explicit PythonLexer(QObject* parent);
};

} // namespace warpdesk

#include "core/ptx/clean_text.h"

#include "core/ptx/module.h"

#include <algorithm>

namespace warpdesk::ptx {

bool isAscii(QByteArrayView text) {
    return std::ranges::all_of(text, [](char byte) { return static_cast<unsigned char>(byte) < 128; });
}

QList<Edit> cleanText(const QByteArray& text) {
    const bool endsInNul = text.endsWith('\0');
    const auto size = static_cast<int>(text.size()) - (endsInNul ? 1 : 0);
    QList<Edit> edits;
    if (!isAscii(text)) {
        Lexer lexer(QByteArrayView(text).first(size));
        for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
            if ((token.kind != TokenKind::Comment && token.kind != TokenKind::String) || isAscii(token.text))
                continue;
            QByteArray clean;
            for (const char byte : token.text)
                clean += isAscii({&byte, 1})                ? QByteArray(1, byte)
                         : token.kind == TokenKind::Comment ? QByteArray("?")
                                                            : escapeString({&byte, 1});
            edits.append({token.span, clean});
        }
    }
    if (endsInNul)
        edits.append(Edit{{size, size + 1}, {}});
    return edits;
}

} // namespace warpdesk::ptx

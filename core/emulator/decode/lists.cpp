#include "core/emulator/decode/lists.h"

#include "core/ptx/token_reader.h"

#include <algorithm>

namespace warpdesk::emulator {

std::vector<std::string_view> splitList(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    ptx::TokenReader tokens{QByteArrayView(text)};
    std::size_t begin = std::string_view::npos;
    for (int depth = 0; !tokens.atEnd();) {
        const ptx::Token token = tokens.take();
        if (parts.empty())
            parts.emplace_back();
        if (depth == 0 && token.is(separator)) {
            parts.emplace_back();
            begin = std::string_view::npos;
            continue;
        }
        depth += token.is('{') || token.is('(') || token.is('[') ? 1 : 0;
        depth -= token.is('}') || token.is(')') || token.is(']') ? 1 : 0;
        begin = std::min<std::size_t>(begin, token.span.begin);
        parts.back() = text.substr(begin, token.span.end - begin);
    }
    return parts;
}

std::optional<std::string_view> insideOf(std::string_view text, char open) {
    const char close = open == '(' ? ')' : open == '[' ? ']' : '}';
    if (text.size() < 2 || text.front() != open || text.back() != close)
        return std::nullopt;
    return text.substr(1, text.size() - 2);
}

} // namespace warpdesk::emulator

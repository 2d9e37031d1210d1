#pragma once

#include <QString>

#include <span>
#include <string_view>
#include <vector>

namespace warpdesk {

/// A view into C++ text.
using CppToken = std::string_view;

/// Without comments. A directive is one token, and so are "::", "->", "<<" and the comparisons; ">>" is two.
[[nodiscard]] std::vector<CppToken> cppTokens(QByteArrayView source);
[[nodiscard]] bool isIdentifier(CppToken token);
/// An identifier that is no keyword, of the language or of gcc.
[[nodiscard]] bool isName(CppToken token);
[[nodiscard]] bool isAnyOf(CppToken token, std::initializer_list<CppToken> words);
[[nodiscard]] QString tokenText(CppToken token);

using TokenRun = std::span<const CppToken>;

/// The list in angle brackets that follows the first token.
struct AngleList {
    TokenRun tokens;                ///< With the first token and the brackets; empty if there is no list.
    std::vector<TokenRun> required; ///< Its items, up to the first that has a default.
};

[[nodiscard]] AngleList angleListIn(TokenRun tokens);

} // namespace warpdesk

#pragma once

#include <QString>

#include <span>
#include <string_view>
#include <vector>

namespace warpdesk {

/// The parts of C++ text, found by their spelling alone: no macro is expanded and no #if is decided. All views point
/// into that text.
struct SourceOutline {
    using Token = std::string_view;

    struct Declaration {
        std::vector<Token> tokens;
        /// Those outside any brackets, with each opening bracket, and without a template's parameters.
        std::vector<Token> head;
        std::vector<Declaration> members; ///< Of a class.
        Token functionName;               ///< Empty for anything else.
        bool isTemplate = false;
        bool isInNamespace = false; ///< One with a name.

        /// In the head.
        [[nodiscard]] bool hasAnyOf(std::initializer_list<Token> words) const;
    };

    std::vector<Declaration> declarations; ///< Those in namespaces and in extern "C" too.
    std::vector<Token> directives;
};

[[nodiscard]] SourceOutline outlineOf(QByteArrayView text);

/// Without comments. A directive is one token, and so is "::".
[[nodiscard]] std::vector<SourceOutline::Token> cppTokens(QByteArrayView source);
[[nodiscard]] bool isIdentifier(SourceOutline::Token token);
[[nodiscard]] QString tokenText(SourceOutline::Token token);

using TokenRun = std::span<const SourceOutline::Token>;

/// The list in angle brackets that follows the first token.
struct AngleList {
    TokenRun tokens;                ///< With the first token and the brackets; empty if there is no list.
    std::vector<TokenRun> required; ///< Its items, up to the first that has a default.
};

[[nodiscard]] AngleList angleListIn(TokenRun tokens);

} // namespace warpdesk

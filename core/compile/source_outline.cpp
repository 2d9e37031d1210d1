#include "core/compile/source_outline.h"

#include <algorithm>
#include <string>

namespace warpdesk {
namespace {

using CppToken = SourceOutline::Token;

/// Past these, a class's members are not told apart and a declaration is cut in two.
constexpr int maxClassDepth = 16;
constexpr std::size_t maxHeadTokens = 1024;

bool isWordByte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_';
}

std::size_t lengthThrough(std::string_view text, std::string_view end, std::size_t from) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
}

/// Up to `end` or the line's end; a backslash takes the next character, or the line end, with it.
std::size_t escapedLength(std::string_view text, char end, bool skipsComments) {
    std::size_t at = 1;
    while (at < text.size() && text[at] != end && text[at] != '\n') {
        if (skipsComments && text[at] == '"')
            at += escapedLength(text.substr(at), '"', false);
        else if (skipsComments && text.substr(at, 2) == "//")
            at += escapedLength(text.substr(at), '\n', false);
        else if (skipsComments && text.substr(at, 2) == "/*")
            at = lengthThrough(text, "*/", at + 2);
        else
            at += text.substr(at, 3) == "\\\r\n" ? 3U : text[at] == '\\' ? 2U : 1U;
    }
    return std::min(text.size(), at + (at < text.size() && text[at] != '\n' ? 1 : 0));
}

std::size_t tokenLength(std::string_view text) {
    const char first = text.front();
    if (first == '#' || text.starts_with("//"))
        return escapedLength(text, '\n', first == '#');
    if (text.starts_with("/*"))
        return lengthThrough(text, "*/", 2);
    if (first == '"' || first == '\'')
        return escapedLength(text, first, false);
    if (text.starts_with("R\"")) {
        const std::string_view delimiter = text.substr(2, std::min<std::size_t>(text.substr(2, 17).find('('), 16));
        return lengthThrough(text, ')' + std::string(delimiter) + '"', 2);
    }
    const bool isNumber = first >= '0' && first <= '9';
    const auto end =
        std::ranges::find_if_not(text, [&](char byte) { return isWordByte(byte) || (isNumber && byte == '\''); });
    return text.starts_with("::") ? 2 : std::max<std::size_t>(static_cast<std::size_t>(end - text.begin()), 1);
}

bool opensGroup(CppToken token) {
    return token == "(" || token == "[" || token == "{";
}

/// The index past the bracket that closes the one at `open`.
std::size_t pastGroup(TokenRun tokens, std::size_t open) {
    std::size_t at = open;
    for (int depth = 0; at < tokens.size() && (depth > 0 || at == open); ++at)
        depth += opensGroup(tokens[at]) ? 1 : tokens[at] == ")" || tokens[at] == "]" || tokens[at] == "}" ? -1 : 0;
    return at;
}

/// The same for "<", or the next index if that turns out to be an operator.
std::size_t pastAngles(TokenRun tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size() && tokens[at] != ";" && tokens[at] != "{";
         at = pastGroup(tokens, at)) {
        depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
        if (depth == 0)
            return at + 1;
    }
    return open + 1;
}

/// Whether parentheses after this word hold something other than a function's parameters.
bool takesOperand(CppToken word) {
    return (word.starts_with("__") && (word.ends_with("__") || word == "__declspec")) || word == "alignas" ||
           word == "decltype" || word == "static_assert" || word == "requires";
}

std::vector<SourceOutline::Declaration> declarationsIn(TokenRun tokens, int depth);

/// Reads the declaration that `tokens` start with. The opening of a namespace counts as one, without tokens.
std::size_t readDeclaration(TokenRun tokens, int depth, SourceOutline::Declaration& declaration) {
    std::vector<CppToken>& head = declaration.head;
    const auto has = [&](CppToken word) { return declaration.hasAnyOf({word}); };
    std::size_t at = 0;
    for (bool hasValue = false, ended = false; at < tokens.size() && !ended && head.size() < maxHeadTokens;) {
        const CppToken token = tokens[at];
        const CppToken before = head.empty() ? CppToken() : head.back();
        const bool isOperator = !hasValue && has("operator");
        if (token == "}" || (token == ":" && (before == "public" || before == "private" || before == "protected")) ||
            (token == "{" && (has("namespace") || (has("extern") && before.starts_with('"')))))
            return at + 1;
        std::size_t next = token == "<" && !hasValue && !isOperator ? pastAngles(tokens, at) : pastGroup(tokens, at);
        declaration.isTemplate |= token == "<" && before == "template";
        hasValue |= token == "=" && !isOperator;
        const bool isPointer = next - at > 2 && (tokens[at + 1] == "*" || tokens[at + 1] == "&");
        if (token == "(" && !hasValue && !isPointer &&
            (isOperator || (isIdentifier(before) && !takesOperand(before))) && !has("typedef") && !has(":") &&
            !has("->"))
            declaration.functionName = isOperator ? "operator" : before;
        const bool isClass = (has("struct") || has("class") || has("union")) && !has("enum");
        if (token == "{" && declaration.functionName.empty() && isClass && !hasValue && depth < maxClassDepth)
            declaration.members = declarationsIn(tokens.subspan(at + 1, next - at - 1), depth + 1);
        // In a constructor's initialisers, braces follow a member's name.
        const bool isBody = token == "{" && !declaration.functionName.empty() && !(has(":") && isIdentifier(before));
        ended = token == ";" || isBody;
        if (token != "<")
            head.push_back(token);
        at = next;
    }
    declaration.tokens.assign(tokens.begin(), tokens.begin() + static_cast<std::ptrdiff_t>(at));
    return at;
}

std::vector<SourceOutline::Declaration> declarationsIn(TokenRun tokens, int depth) {
    std::vector<SourceOutline::Declaration> declarations;
    std::vector<bool> scopesAreNamed;
    while (!tokens.empty()) {
        SourceOutline::Declaration declaration{.isInNamespace = std::ranges::count(scopesAreNamed, true) > 0};
        const std::size_t length = readDeclaration(tokens, depth, declaration);
        if (declaration.tokens.empty() && tokens[length - 1] == "{")
            scopesAreNamed.push_back(declaration.hasAnyOf({"namespace"}) && declaration.head.back() != "namespace");
        else if (declaration.tokens.empty() && tokens[length - 1] == "}" && !scopesAreNamed.empty())
            scopesAreNamed.pop_back();
        tokens = tokens.subspan(length);
        if (declaration.tokens.size() > 1)
            declarations.push_back(std::move(declaration));
    }
    return declarations;
}

} // namespace

bool SourceOutline::Declaration::hasAnyOf(std::initializer_list<Token> words) const {
    return std::ranges::find_first_of(head, words) != head.end();
}

bool isIdentifier(SourceOutline::Token token) {
    return !token.empty() && isWordByte(token.front()) && token.front() > '9' && isWordByte(token.back());
}

std::vector<SourceOutline::Token> cppTokens(QByteArrayView source) {
    std::string_view text(source.data(), static_cast<std::size_t>(source.size()));
    std::vector<CppToken> tokens;
    while (!text.empty()) {
        const bool isSpace = static_cast<unsigned char>(text.front()) <= ' ' || text.front() == '\\';
        const CppToken token = text.substr(0, isSpace ? 1 : tokenLength(text));
        if (!isSpace && !token.starts_with("//") && !token.starts_with("/*"))
            tokens.push_back(token);
        text.remove_prefix(token.size());
    }
    return tokens;
}

QString tokenText(SourceOutline::Token token) {
    return QString::fromUtf8(QByteArrayView(token));
}

AngleList angleListIn(TokenRun tokens) {
    AngleList list;
    int depth = 0;
    bool sawDefault = false;
    for (std::size_t at = 1, item = 2; at < tokens.size() && tokens[1] == "<" && tokens[at] != ";"; ++at) {
        depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
        sawDefault = sawDefault || (depth == 1 && tokens[at] == "=");
        if (!sawDefault && (depth == 0 || (depth == 1 && tokens[at] == ","))) {
            list.required.push_back(tokens.subspan(item, at - item));
            item = at + 1;
        }
        if (depth == 0) {
            list.tokens = tokens.first(at + 1);
            return list;
        }
    }
    return {};
}

SourceOutline outlineOf(QByteArrayView text) {
    SourceOutline outline;
    std::vector<CppToken> code;
    std::ranges::partition_copy(cppTokens(text), std::back_inserter(outline.directives), std::back_inserter(code),
                                [](CppToken token) { return token.starts_with('#'); });
    outline.declarations = declarationsIn(code, 0);
    return outline;
}

} // namespace warpdesk

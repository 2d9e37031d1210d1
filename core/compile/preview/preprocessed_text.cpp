#include "core/compile/preview/preprocessed_text.h"

#include <QFile>

#include <algorithm>
#include <charconv>

namespace warpdesk::preview {
namespace {

bool isLineMarker(std::string_view directive) {
    return directive.size() > 2 && directive.starts_with("# ") && directive[2] >= '0' && directive[2] <= '9';
}

const char* startOf(CppToken token) {
    return token.data();
}

} // namespace

std::optional<LineMarker> LineMarker::parse(std::string_view directive) {
    const std::size_t open = isLineMarker(directive) ? directive.find('"') : std::string_view::npos;
    const std::size_t close = directive.rfind('"');
    if (open >= close)
        return std::nullopt;
    const std::string_view flags = directive.substr(close + 1);
    const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
    LineMarker marker{0, directive.substr(open, close + 1 - open), has('1'), has('2'), has('3')};
    std::from_chars(directive.data() + 2, directive.data() + open, marker.line);
    return marker;
}

QString LineMarker::file() const {
    QByteArray name;
    for (std::size_t at = 1; at + 1 < quotedFile.size(); ++at) {
        const bool isEscape = quotedFile[at] == '\\';
        at += isEscape ? 1 : 0;
        name += isEscape && quotedFile[at] == 'n' ? '\n' : quotedFile[at];
    }
    return QFile::decodeName(name);
}

bool changesMacro(std::string_view directive) {
    return directive.starts_with("#define ") || directive.starts_with("#undef ");
}

PreprocessedText::PreprocessedText(QByteArray text) : text_(std::move(text)), tokens_(cppTokens(text_)) {
    std::erase_if(tokens_, [this](CppToken token) {
        if (token.front() != '#')
            return false;
        directives_.push_back(token);
        if (isLineMarker(token))
            markers_.push_back(token);
        return true;
    });

    pastGroup_.resize(size());
    std::vector<quint32> open;
    for (quint32 at = 0; at < size(); ++at) {
        const char first = tokens_[at].front();
        pastGroup_[at] = at + 1;
        if (first == '(' || first == '[' || first == '{') {
            pastGroup_[at] = static_cast<quint32>(size());
            open.push_back(at);
        } else if ((first == ')' || first == ']' || first == '}') && !open.empty()) {
            pastGroup_[open.back()] = at + 1;
            open.pop_back();
        }
    }
}

bool PreprocessedText::contains(TokenRange range, CppToken token) const {
    for (std::size_t at = range.begin; at < range.end; ++at)
        if ((*this)[at] == token)
            return true;
    return false;
}

QByteArray PreprocessedText::spelling(TokenRange range) const {
    QByteArray text;
    for (std::size_t at = range.begin; at < std::min(range.end, size()); ++at) {
        if (at > range.begin && tokens_[at - 1].end() != tokens_[at].begin())
            text += ' ';
        text += QByteArrayView(tokens_[at]);
    }
    return text;
}

std::size_t PreprocessedText::pastAngles(std::size_t open) const {
    // An operator "<" among the arguments leaves one bracket too many open. The end is then where the fewest were.
    constexpr std::size_t mostTokens = 4096;
    std::size_t best = open + 1;
    int fewest = std::numeric_limits<int>::max();
    int depth = 1;
    std::size_t at = open + 1;
    for (std::size_t seen = 0; at < size() && fewest > 0 && seen < mostTokens; at = pastGroup(at), ++seen) {
        const CppToken token = tokens_[at];
        const CppToken before = tokens_[at - 1];
        if (isAnyOf(token, {";", ")", "]", "}"}) || (token == "{" && before != ">" && !isName(before)))
            break;
        if (token == "<" && isIdentifier(before))
            ++depth;
        if (token == ">" && --depth < fewest) {
            fewest = depth;
            best = at + 1;
        }
    }
    return best;
}

std::vector<TokenRange> PreprocessedText::items(TokenRange list) const {
    std::vector<TokenRange> parts;
    std::size_t begin = list.begin;
    for (std::size_t at = list.begin; at < list.end; at = (*this)[at] == "<" ? pastAngles(at) : pastGroup(at))
        if ((*this)[at] == ",")
            parts.push_back({std::exchange(begin, at + 1), at});
    if (begin < list.end)
        parts.push_back({begin, list.end});
    return parts;
}

CppToken PreprocessedText::markerBefore(std::size_t at) const {
    const auto after = std::ranges::upper_bound(markers_, (*this)[at].data(), {}, startOf);
    return after == markers_.begin() ? CppToken() : *std::prev(after);
}

LineMarker PreprocessedText::placeOf(std::size_t at) const {
    const CppToken directive = markerBefore(at);
    const std::optional<LineMarker> marker = LineMarker::parse(directive);
    if (!marker)
        return {1, R"("")"};
    const auto lineEnds = static_cast<int>(std::count(directive.end(), tokens_[at].begin(), '\n'));
    return {.line = marker->line + lineEnds - 1,
            .quotedFile = marker->quotedFile,
            .isSystemHeader = marker->isSystemHeader};
}

TokenRun PreprocessedText::directivesBetween(const char* begin, const char* end) const {
    return {std::ranges::lower_bound(directives_, begin, {}, startOf),
            std::ranges::lower_bound(directives_, end, {}, startOf)};
}

void PreprocessedText::appendCode(TokenRange range, QByteArray& out) const {
    range.end = std::min(range.end, size());
    if (range.isEmpty())
        return;
    const LineMarker place = placeOf(range.begin);
    out += "# " + QByteArray::number(place.line) + ' ';
    out.append(QByteArrayView(place.quotedFile)).append(place.isSystemHeader ? " 3\n" : "\n");
    const char* copied = tokens_[range.begin].begin();
    const char* end = tokens_[range.end - 1].end();
    for (const CppToken directive : directivesBetween(copied, end)) {
        if (changesMacro(directive)) {
            out.append(QByteArrayView(copied, directive.begin()));
            copied = directive.end();
        }
    }
    out.append(QByteArrayView(copied, end)).append('\n');
}

void PreprocessedText::appendPragmasBefore(std::size_t at, bool keepsNext, QByteArray& out) const {
    for (const CppToken directive :
         directivesBetween(at == 0 ? text_.constData() : tokens_[at - 1].end(), tokens_[at].begin())) {
        if (!directive.starts_with("#pragma ") || directive.starts_with("#pragma GCC "))
            continue;
        const CppToken pragma = directive.substr(std::string_view("#pragma ").size());
        if (keepsNext || pragma.starts_with("pack") || pragma.starts_with("nv_diag") || pragma.starts_with("diag_"))
            out.append(QByteArrayView(directive)).append('\n');
    }
}

} // namespace warpdesk::preview

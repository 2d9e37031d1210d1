#include "core/compile/preview/declaration.h"

#include <algorithm>

namespace warpdesk::preview {
namespace {

using Kind = Declaration::Kind;

/// From the word "operator" up to the parameters.
std::size_t pastOperatorName(const PreprocessedText& text, std::size_t at) {
    at += text[at + 1] == "(" ? 3 : 2;
    while (at < text.size() && !isAnyOf(text[at], {"(", ";", "}"}))
        ++at;
    return at;
}

/// Walks over one declaration at its outermost level, and notes what it meets.
class DeclarationReader {
public:
    DeclarationReader(const PreprocessedText& text, TokenRange range) : text_(text), at_(range.begin), end_(range.end) {
        read_.tokens.begin = at_;
    }

    Declaration read() {
        if (!readScopeOrLabel())
            while (at_ < end_ && !hasEnded_ && token() != "}")
                step();
        read_.tokens.end = std::clamp(at_, read_.tokens.begin + 1, end_);
        if (isDispensable_)
            read_.kind = Kind::Dispensable;
        return std::move(read_);
    }

private:
    [[nodiscard]] CppToken token(std::size_t ahead = 0) const { return text_[at_ + ahead]; }
    [[nodiscard]] CppToken previous() const { return text_[at_ - 1]; }

    [[nodiscard]] std::size_t pastAttributes(std::size_t at) const {
        while (true) {
            if (isAnyOf(text_[at], {"__attribute__", "__attribute", "alignas", "__asm__", "__asm", "asm"}))
                at = text_.pastGroup(at + 1);
            else if (text_[at] == "[" && text_[at + 1] == "[")
                at = text_.pastGroup(at);
            else
                return at;
        }
    }

    bool endAs(Kind kind, std::size_t end) {
        read_.kind = kind;
        at_ = end;
        return true;
    }

    bool readScopeOrLabel() {
        if (token() == "}")
            return endAs(Kind::ScopeEnd, at_ + 1);
        if (token() == "extern" && token(1).starts_with('"') && token(2) == "{")
            return endAs(Kind::ScopeOpening, at_ + 3);
        if (isAnyOf(token(), {"public", "protected", "private"}))
            return endAs(Kind::Dispensable, at_ + 2);
        const bool isInline = token() == "inline";
        return token(isInline ? 1 : 0) == "namespace" && readNamespace(isInline);
    }

    bool readNamespace(bool isInline) {
        QualifiedName name;
        for (; at_ < end_ && !isAnyOf(token(), {"{", "=", ";"}); at_ = pastAttributes(at_ + 1))
            if (isName(token()))
                name.parts.push_back(token());
        if (!name.parts.empty())
            read_.names.push_back(name);
        read_.isInlineNamespace = isInline;
        if (token() == "{")
            return endAs(Kind::ScopeOpening, at_ + 1);
        if (read_.names.empty() || !startsName(text_, at_ + 1))
            return endAs(Kind::Dispensable, at_ + 1);
        return endAs(Kind::NamespaceAlias, read_.names.emplace_back(readName(text_, at_ + 1)).end + 1);
    }

    void step() {
        const CppToken word = token();
        if (const std::size_t past = pastAttributes(at_); past != at_)
            readAttributes(past);
        else if (word == ";")
            readEnd();
        else if (word == "template")
            readTemplateHead();
        else if (word == "using")
            readUsing();
        else if (word == "requires")
            skipRequiresClause();
        else if (word == "=")
            skipInitialiser();
        else if (isAnyOf(word, {"class", "struct", "union", "enum"}) && !hasParameters_)
            readClass();
        else if (word == "{")
            readBraces();
        else if (word == "(")
            readParenthesisedDeclarator();
        else if (word == ":" && hasParameters_)
            readMemberInitialisers();
        else if (startsName(text_, at_))
            readDeclarator(readName(text_, at_));
        else
            readKeyword();
    }

    void readEnd() {
        ++at_;
        hasEnded_ = true;
    }

    void readAttributes(std::size_t past) {
        const TokenRange attributes{std::exchange(at_, past), past};
        read_.isKernel = read_.isKernel || text_.contains(attributes, "global");
        read_.isForDevice = read_.isForDevice || read_.isKernel || text_.contains(attributes, "device");
    }

    void readKeyword() {
        const CppToken word = token();
        ++at_;
        if (word == "typedef") {
            isTypedef_ = true;
            read_.kind = Kind::TypeAlias;
            read_.parameters = {at_, end_};
        }
        isDispensable_ = isDispensable_ || word == "static_assert";
        read_.compilerNeedsBody = read_.compilerNeedsBody || isAnyOf(word, {"constexpr", "consteval", "auto"}) ||
                                  (word == "decltype" && token(1) == "auto");
        if (word == ",")
            hasParameters_ = false;
        const bool takesOperand = isAnyOf(word, {"decltype", "__decltype", "__typeof", "__typeof__", "noexcept",
                                                 "throw", "explicit", "static_assert"});
        if (takesOperand && token() == "(")
            at_ = text_.pastGroup(at_);
        else if (word == "[")
            at_ = text_.pastGroup(at_ - 1);
    }

    void readTemplateHead() {
        if (token(1) != "<") {
            isDispensable_ = true;
            ++at_;
            return;
        }
        const std::size_t past = text_.pastAngles(at_ + 1);
        read_.templateParameters = {read_.isTemplate ? read_.templateParameters.begin : at_ + 2, past - 1};
        read_.isTemplate = true;
        at_ = past;
    }

    void readUsing() {
        const bool isDirective = token(1) == "namespace";
        at_ += isDirective || token(1) == "typename" ? 2 : 1;
        if (!startsName(text_, at_))
            return;
        QualifiedName name = readName(text_, at_);
        at_ = pastAttributes(name.end);
        if (token() == "=") {
            read_.kind = Kind::TypeAlias;
            read_.parameters = {at_ + 1, end_};
        } else if (isDirective) {
            read_.kind = Kind::UsingDirective;
        } else {
            name = {{name.parts.back()}};
        }
        read_.names.push_back(name);
    }

    /// Terms joined by && or ||, each in parentheses, a name, or a requires-expression.
    void skipRequiresClause() {
        for (++at_; at_ < end_; at_ += 2) {
            if (token() == "requires")
                at_ = text_.pastGroup(token(1) == "(" ? text_.pastGroup(at_ + 1) : at_ + 1);
            else
                at_ = startsName(text_, at_) ? readName(text_, at_).end : text_.pastGroup(at_);
            if (!isAnyOf(token(), {"&", "|"}))
                return;
        }
    }

    void skipInitialiser() {
        // A comma may also stand between a template's arguments, so a name too many may follow.
        while (at_ < end_ && !isAnyOf(token(), {";", "}"}) &&
               !(token() == "," && (token(1) == "*" || isAnyOf(token(2), {"=", ";", "[", ","}))))
            at_ = token() == "<" && isName(previous()) ? text_.pastAngles(at_) : text_.pastGroup(at_);
    }

    void readClass() {
        const bool isEnum = token() == "enum";
        const bool isScoped = isEnum && isAnyOf(token(1), {"class", "struct"});
        at_ = pastAttributes(at_ + (isScoped ? 2 : 1));
        if (startsName(text_, at_))
            at_ = read_.names.emplace_back(readName(text_, at_)).end;
        at_ = pastAttributes(token() == "final" ? at_ + 1 : at_);
        if (token() == ":")
            while (at_ < end_ && !isAnyOf(token(), {"{", ";"}))
                at_ = token() == "<" ? text_.pastAngles(at_) : text_.pastGroup(at_);
        if (token() == "{" || token() == ";")
            read_.kind = Kind::Class;
        if (token() != "{")
            return;
        const TokenRange members{at_ + 1, text_.pastGroup(at_) - 1};
        at_ = members.end + 1;
        if (!isEnum)
            read_.body = members;
        for (std::size_t at = members.begin; isEnum && !isScoped && at < members.end; at = text_.pastGroup(at))
            if (isAnyOf(text_[at - 1], {"{", ","}) && isName(text_[at]))
                read_.names.push_back({{text_[at]}});
    }

    /// A name declares something if what follows could follow a declarator. Otherwise it is a type.
    void readDeclarator(const QualifiedName& name) {
        at_ = name.end;
        const std::size_t next = pastAttributes(at_);
        if (hasParameters_)
            return;
        if (text_[next] == "(" && !isParenthesisedDeclarator(next))
            readParameters(name, next);
        else if (isAnyOf(text_[next], {"=", ";", ",", "[", "{"}))
            read_.names.push_back(name);
    }

    void readParameters(const QualifiedName& name, std::size_t open) {
        at_ = text_.pastGroup(open);
        hasParameters_ = true;
        read_.names.insert(read_.names.begin(), name);
        if (isTypedef_)
            return;
        read_.kind = Kind::Function;
        read_.parameters = {open + 1, at_ - 1};
    }

    /// As in `void (*handler)(int)`, `int (&row)[4]` and `T (max)(T a, T b)`.
    [[nodiscard]] bool isParenthesisedDeclarator(std::size_t open) const {
        const bool isFollowed =
            isAnyOf(text_[text_.pastGroup(open)], {"(", "["}) && text_[text_.pastGroup(open) + 1] != "[";
        return isFollowed &&
               (isAnyOf(text_[open + 1], {"*", "&"}) || (isName(text_[open + 1]) && text_[open + 2] == ")"));
    }

    void readParenthesisedDeclarator() {
        const std::size_t open = std::exchange(at_, text_.pastGroup(at_));
        std::size_t at = open + 1;
        while (at < at_ && !isName(text_[at]))
            ++at;
        if (hasParameters_ || at == at_)
            return;
        const QualifiedName name{{text_[at]}};
        const std::size_t past = at_;
        if (text_[at + 1] == "(")
            readParameters(name, at + 1);
        else if (at == open + 1 && token() == "(")
            readParameters(name, past);
        else
            read_.names.push_back(name);
        at_ = text_[past] == "(" ? text_.pastGroup(past) : past;
    }

    void readMemberInitialisers() {
        read_.body.begin = at_;
        // Braces that follow a name initialise a member.
        while (at_ < end_ && token() != ";" && !(token() == "{" && isAnyOf(previous(), {")", "}", "."})))
            at_ = text_.pastGroup(at_);
    }

    void readBraces() {
        const std::size_t open = std::exchange(at_, text_.pastGroup(at_));
        if (!hasParameters_)
            return;
        while (token() == "catch")
            at_ = text_.pastGroup(text_.pastGroup(at_ + 1));
        const std::size_t begin = read_.body.begin > 0 ? read_.body.begin : open;
        read_.body = {text_[begin - 1] == "try" ? begin - 1 : begin, at_};
        hasEnded_ = true;
    }

    const PreprocessedText& text_;
    std::size_t at_;
    std::size_t end_;
    Declaration read_;
    bool hasParameters_ = false;
    bool isTypedef_ = false;
    bool isDispensable_ = false;
    bool hasEnded_ = false;
};

} // namespace

bool startsName(const PreprocessedText& text, std::size_t at) {
    const CppToken first = text[text[at] == "::" ? at + 1 : at];
    return first == "operator" || isName(first);
}

QualifiedName readName(const PreprocessedText& text, std::size_t at) {
    QualifiedName name{.isGlobal = text[at] == "::"};
    at += name.isGlobal ? 1 : 0;
    while (true) {
        name.hasMemberOfTemplate = name.hasMemberOfTemplate || name.arguments.has_value();
        name.arguments.reset();
        if (text[at] == "operator") {
            const bool isLiteral = text[at + 1] == standardLiteral;
            name.parts.push_back(text[at + (!isLiteral ? 0 : text[at + 2].starts_with('_') ? 2 : 1)]);
            name.end = pastOperatorName(text, at);
            return name;
        }
        name.parts.push_back(text[at++]);
        if (const std::size_t past = text[at] == "<" ? text.pastAngles(at) : at; past > at + 1)
            name.arguments = TokenRange{std::exchange(at, past) + 1, past - 1};
        const std::size_t next = isAnyOf(text[at + 1], {"template", "~"}) ? at + 2 : at + 1;
        if (text[at] != "::" || !startsName(text, next)) {
            name.end = at;
            return name;
        }
        at = next;
    }
}

std::vector<Declaration> declarationsIn(const PreprocessedText& text, TokenRange range) {
    std::vector<Declaration> declarations;
    while (!range.isEmpty())
        range.begin = declarations.emplace_back(DeclarationReader(text, range).read()).tokens.end;
    return declarations;
}

} // namespace warpdesk::preview

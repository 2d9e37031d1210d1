#pragma once

#include "core/compile/preview/preprocessed_text.h"

namespace warpdesk::preview {

/// The name of every literal operator of the standard's, such as that of `10ms`. Any other is named by its suffix.
constexpr CppToken standardLiteral = R"("")";

/// A name as it is written: `::a::B<int>::c<4>` has the parts a, B and c, and the arguments `4`.
struct QualifiedName {
    std::vector<CppToken> parts; ///< Any operator but a literal's is "operator".
    bool isGlobal = false;
    bool hasMemberOfTemplate = false; ///< As in B<int>::c.
    std::optional<TokenRange> arguments;
    std::size_t end = 0;
};

[[nodiscard]] bool startsName(const PreprocessedText& text, std::size_t at);
[[nodiscard]] QualifiedName readName(const PreprocessedText& text, std::size_t at);

/// One declaration in a namespace or a class, as far as its spelling tells.
struct Declaration {
    enum class Kind {
        Other,
        Function,
        Class, ///< Or a union or an enumeration.
        TypeAlias,
        ScopeOpening, ///< `namespace a::b {` or `extern "C" {`.
        ScopeEnd,
        UsingDirective,
        NamespaceAlias, ///< Its first name is the alias, and its second the namespace.
        Dispensable,    ///< An assertion, an explicit instantiation, an access label.
    };

    Kind kind = Kind::Other;
    TokenRange tokens;
    std::vector<QualifiedName> names; ///< What it declares. A class's or a function's own name is first.
    bool isTemplate = false;
    TokenRange templateParameters;
    TokenRange parameters; ///< Of a function; the type, for an alias.
    /// A function's, from any member initialisers through its last brace; a class's members. Empty without one.
    TokenRange body;
    bool isInlineNamespace = false;
    bool isKernel = false;
    bool isForDevice = false;
    bool compilerNeedsBody = false; ///< It is constexpr, or its return type is deduced.

    [[nodiscard]] CppToken name() const { return names.empty() ? CppToken() : names.front().parts.back(); }
    [[nodiscard]] bool isHostFunction() const { return kind == Kind::Function && !isForDevice && !compilerNeedsBody; }
};

[[nodiscard]] std::vector<Declaration> declarationsIn(const PreprocessedText& text, TokenRange range);

} // namespace warpdesk::preview

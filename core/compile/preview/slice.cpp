#include "core/compile/preview/slice.h"

#include "core/compile/preview/matched_classes.h"

#include <algorithm>
#include <unordered_set>

namespace warpdesk::preview {
namespace {

// What the compiler looks up by itself.
constexpr const char* alwaysImplied = "std::initializer_list std::align_val_t dim3";
constexpr const char* impliedByStructuredBinding = "std::tuple_size std::tuple_element get()";
constexpr const char* impliedByRangeLoop = "begin() end()";
constexpr const char* impliedByLaunch =
    "__cudaPushCallConfiguration cudaLaunchDevice cudaLaunchDeviceV2 "
    "cudaGetParameterBufferV2 __cudaCDP2LaunchDeviceV2 __cudaCDP2GetParameterBufferV2";
constexpr const char* impliedByThreeWayComparison = "std::strong_ordering std::weak_ordering std::partial_ordering";

/// Null if the token implies none.
const char* namesImpliedAt(const PreprocessedText& text, std::size_t at) {
    const CppToken token = text[at];
    if (token == "<<" && text[at + 1] == "<")
        return impliedByLaunch;
    if (token == "<=" && text[at + 1] == ">")
        return impliedByThreeWayComparison;
    if (token == "for" && !text.contains({at, text.pastGroup(at + 1)}, ";"))
        return impliedByRangeLoop;
    if (token != "auto")
        return nullptr;
    while (isAnyOf(text[at + 1], {"const", "&"}))
        ++at;
    return text[at + 1] == "[" ? impliedByStructuredBinding : nullptr;
}

/// Where the names of one declaration are searched.
struct Viewpoint {
    std::size_t declaration = 0; ///< Only what is declared up to here is visible.
    Scopes visible;
    std::unordered_map<CppToken, Scopes> namespaceAliases; ///< Those inside it.
};

class Slicer {
public:
    Slicer(const Outline& outline, const SliceRoots& roots)
        : outline_(outline), roots_(roots), slice_{std::vector<bool>(outline.declarations().size())} {}

    Slice run() {
        associate(outline_.global());
        useText(alwaysImplied, last());
        hold(roots_.kernel);
        for (const std::size_t launcher : roots_.launchers)
            hold(launcher);
        for (const auto& [after, code] : roots_.additions)
            useText(code, after);
        while (!unread_.empty()) {
            const std::size_t index = unread_.back();
            unread_.pop_back();
            read(index);
        }
        std::ranges::sort(slice_.cuts, {}, &TokenRange::begin);
        return std::move(slice_);
    }

private:
    [[nodiscard]] const Declaration& declaration(std::size_t index) const { return outline_.declarations()[index]; }
    [[nodiscard]] std::size_t last() const { return outline_.declarations().size() - 1; }
    [[nodiscard]] bool isLauncher(std::size_t index) const { return std::ranges::count(roots_.launchers, index) > 0; }

    void hold(std::size_t index) {
        if (!slice_.holds[index])
            unread_.push_back(index);
        slice_.holds[index] = true;
    }

    /// A function may be marked for the device in one of its declarations alone.
    [[nodiscard]] bool isHostOnly(std::size_t index) {
        const Declaration& function = declaration(index);
        if (!function.isHostFunction() || isLauncher(index))
            return false;
        const auto isTwin = [&](const Declaration& other) {
            return other.isForDevice && !other.isKernel && other.name() == function.name();
        };
        if (const Entity* owner = outline_.ownerOf(index))
            return std::ranges::none_of(owner->declarations, [&](std::size_t part) {
                return declaration(part).kind == Declaration::Kind::Class &&
                       std::ranges::any_of(membersOf(declaration(part)), isTwin);
            });
        const auto& named = outline_.entitiesNamed(function.name());
        return function.name() == "operator" || std::ranges::none_of(named, [&](const Entity* entity) {
                   return entity->scope == &outline_.scopeOf(index) &&
                          std::ranges::any_of(entity->declarations,
                                              [&](std::size_t other) { return isTwin(declaration(other)); });
               });
    }

    const std::vector<Declaration>& membersOf(const Declaration& type) {
        const auto [members, isNew] = members_.try_emplace(type.body.begin);
        if (isNew)
            members->second = declarationsIn(outline_.text(), type.body);
        return members->second;
    }

    void cutHostMembers(const Declaration& type, int levelsLeft = 16) {
        for (const Declaration& member : membersOf(type)) {
            if (member.isHostFunction() && !member.body.isEmpty())
                slice_.cuts.push_back(member.body);
            else if (member.kind == Declaration::Kind::Class && levelsLeft > 0)
                cutHostMembers(member, levelsLeft - 1);
        }
    }

    void read(std::size_t index) {
        const Declaration& held = declaration(index);
        const std::size_t firstCut = slice_.cuts.size();
        if (held.kind == Declaration::Kind::Class && !isLauncher(index))
            cutHostMembers(held);
        else if (!held.body.isEmpty() && isHostOnly(index))
            slice_.cuts.push_back(held.body);
        const std::vector cuts(slice_.cuts.begin() + static_cast<std::ptrdiff_t>(firstCut), slice_.cuts.end());

        Viewpoint viewpoint{index, visibleFrom(outline_.scopeOf(index))};
        std::size_t at = held.tokens.begin;
        for (const TokenRange cut : cuts)
            useNames(outline_.text(), {std::exchange(at, cut.end), cut.begin}, viewpoint);
        useNames(outline_.text(), {at, held.tokens.end}, viewpoint);
        // Operators are found without a name, in the namespaces of the operands and of the code that uses them.
        for (const Scope* scope : viewpoint.visible)
            offerOperators(*scope);
        if (held.kind == Declaration::Kind::Class)
            associate(outline_.scopeOf(index));
    }

    void useText(const QByteArray& code, std::size_t after) {
        const PreprocessedText& text = extraTexts_.emplace_back(code);
        Viewpoint viewpoint{after, visibleFrom(after == last() ? outline_.global() : outline_.scopeOf(after))};
        useNames(text, {0, text.size()}, viewpoint);
    }

    void useNames(const PreprocessedText& text, TokenRange range, Viewpoint& viewpoint) {
        for (std::size_t at = range.begin; at < range.end; ++at) {
            const CppToken token = text[at];
            if (token == "namespace")
                noteNamespace(text, at, viewpoint);
            else if (const char* implied = namesImpliedAt(text, at))
                useText(implied, last());
            else if (token.front() >= '0' && token.front() <= '9')
                useSuffix(token, viewpoint);
            else if (isIdentifier(token))
                at = useName(text, at, viewpoint);
        }
    }

    void useSuffix(CppToken number, const Viewpoint& viewpoint) {
        if (const std::size_t suffix = number.find('_'); suffix != CppToken::npos)
            useIn(number.substr(suffix), viewpoint.visible, viewpoint);
        else if (number.ends_with('s'))
            useIn(standardLiteral, viewpoint.visible, viewpoint);
    }

    void noteNamespace(const PreprocessedText& text, std::size_t at, Viewpoint& viewpoint) const {
        const bool isAlias = text[at + 2] == "=";
        if (!startsName(text, at + (isAlias ? 3 : 1)))
            return;
        const Scopes named = outline_.lookUpNamespace(readName(text, at + (isAlias ? 3 : 1)), viewpoint.visible);
        for (const Scope* scope : named)
            addWithUsed(*scope, isAlias ? viewpoint.namespaceAliases[text[at + 1]] : viewpoint.visible);
    }

    /// Follows a name through its namespaces, and returns the index of its last token.
    std::size_t useName(const PreprocessedText& text, std::size_t at, const Viewpoint& viewpoint) {
        const CppToken before = text[at - 1];
        // After "->" and anything but a name may stand a return type; and "..." ends in a dot.
        const bool isMember = before == "." ? text[at - 2] != "." : before == "->" && isName(text[at - 2]);
        if (isMember && text[at + 1] != "::")
            return at;
        const bool isQualified = before == "::";
        if (!isQualified && isAnyOf(text[at + 1], {"(", "<"}))
            useByArguments(text[at]);
        if (text[at + 1] != "::" && !isQualified) {
            useIn(text[at], viewpoint.visible, viewpoint);
            return at;
        }
        Scopes scopes = isQualified ? visibleFrom(outline_.global()) : viewpoint.visible;
        for (bool isFirst = true;; at += text[at + 2] == "template" ? 3 : 2, isFirst = false) {
            useIn(text[at], scopes, viewpoint);
            if (text[at + 1] != "::" || !isIdentifier(text[at + 2]))
                return at;
            const auto alias = viewpoint.namespaceAliases.find(text[at]);
            if (isFirst && alias != viewpoint.namespaceAliases.end())
                scopes = alias->second;
            else
                scopes = isName(text[at]) ? namespacesNamed(text[at], scopes) : visibleFrom(outline_.global());
        }
    }

    void useIn(CppToken name, const Scopes& scopes, const Viewpoint& viewpoint) {
        if (name == "operator")
            return;
        for (const Entity* entity : outline_.entitiesNamed(name))
            if (entity->declarations.front() <= viewpoint.declaration &&
                std::ranges::count(scopes, entity->scope) > 0 && named_.insert(entity).second)
                useByName(*entity);
    }

    void useByName(const Entity& entity) {
        // The name must be known, and known as a template, even if no overload can be chosen.
        const auto isTemplate = [&](std::size_t index) { return declaration(index).isTemplate; };
        hold(entity.declarations.front());
        if (const auto first = std::ranges::find_if(entity.declarations, isTemplate);
            first != entity.declarations.end() && outline_.ownerOf(*first) == nullptr)
            hold(*first);
        offer(entity);
        for (const std::size_t index : std::exchange(waiting_[&entity], {}))
            consider(index);
    }

    /// A call finds functions in the namespaces of its arguments' classes too.
    void useByArguments(CppToken name) {
        const auto& named = outline_.entitiesNamed(name);
        if (named.empty() || name == "operator" || !called_.insert(name).second)
            return;
        for (const Entity* entity : named) {
            if (declaration(entity->declarations.front()).kind == Declaration::Kind::Class ||
                std::ranges::none_of(entity->declarations, [&](std::size_t index) {
                    return declaration(index).kind == Declaration::Kind::Function;
                }))
                continue;
            if (associated_.contains(entity->scope))
                offer(*entity);
            else
                calledIn_[entity->scope].push_back(entity);
        }
    }

    void associate(const Scope& scope) {
        if (!associated_.insert(&scope).second)
            return;
        for (const Entity* entity : std::exchange(calledIn_[&scope], {}))
            offer(*entity);
        offerOperators(scope);
    }

    void offerOperators(const Scope& scope) {
        if (!hasOperators_.insert(&scope).second)
            return;
        for (const Entity* entity : outline_.entitiesNamed("operator"))
            if (entity->scope == &scope)
                offer(*entity);
    }

    void offer(const Entity& entity) {
        if (offered_.insert(&entity).second)
            for (const std::size_t index : entity.declarations)
                consider(index);
    }

    /// Holds a declaration of an entity that is in use, unless it cannot matter so far.
    void consider(std::size_t index) {
        const Declaration& candidate = declaration(index);
        if (slice_.holds[index])
            return;
        const bool isFunction = candidate.kind == Declaration::Kind::Function;
        const bool isOperator = isFunction && candidate.name() == "operator";
        const bool isMember = outline_.ownerOf(index) != nullptr;
        const bool isForHost = isFunction && isHostOnly(index);
        if (isForHost && (isMember || (isOperator && roots_.launchers.empty())))
            return;
        // A plain function may be called with something that converts to its parameter. That does not choose among
        // overloads for the toolkit's own number types, such as __half.
        const bool mustMatch = candidate.isTemplate || isOperator || (isForHost && roots_.launchers.empty());
        for (const ClassCandidates& classes : matchedClasses(outline_, index)) {
            const bool isToolkitType = declaration(classes.front()->declarations.front()).name().starts_with("__");
            if ((!mustMatch && !isToolkitType) ||
                std::ranges::any_of(classes, [&](const Entity* type) { return named_.contains(type); }))
                continue;
            for (const Entity* type : classes)
                waiting_[type].push_back(index);
            return;
        }
        hold(index);
        if (isMember)
            holdOwnerOf(index);
    }

    /// A member may belong to a specialisation that was left out, so it brings all of them back.
    void holdOwnerOf(std::size_t member) {
        for (const std::size_t index : outline_.ownerOf(member)->declarations)
            if (declaration(index).kind == Declaration::Kind::Class && index < member)
                hold(index);
    }

    const Outline& outline_;
    const SliceRoots& roots_;
    Slice slice_;
    std::vector<std::size_t> unread_;
    std::unordered_set<const Entity*> named_;
    std::unordered_set<const Entity*> offered_;
    std::unordered_set<CppToken> called_;
    std::unordered_set<const Scope*> associated_; ///< Those with a class in the slice.
    std::unordered_set<const Scope*> hasOperators_;
    std::unordered_map<const Scope*, std::vector<const Entity*>> calledIn_; ///< Until the scope is associated.
    std::unordered_map<const Entity*, std::vector<std::size_t>> waiting_;   ///< Until the class is named.
    std::unordered_map<std::size_t, std::vector<Declaration>> members_;     ///< By the first token of a class's body.
    std::deque<PreprocessedText> extraTexts_;
};

bool shapesScopes(const Declaration& declaration) {
    using enum Declaration::Kind;
    const Declaration::Kind kind = declaration.kind;
    return kind == ScopeOpening || kind == ScopeEnd || kind == UsingDirective || kind == NamespaceAlias;
}

} // namespace

Slice sliceFor(const Outline& outline, const SliceRoots& roots) {
    return Slicer(outline, roots).run();
}

QByteArray sliceText(const Outline& outline, const SliceRoots& roots, const Slice& slice) {
    const PreprocessedText& text = outline.text();
    QByteArray out;
    auto cut = slice.cuts.begin();
    for (std::size_t index = 0; index < outline.declarations().size(); ++index) {
        const Declaration& declaration = outline.declarations()[index];
        text.appendPragmasBefore(declaration.tokens.begin, slice.holds[index], out);
        if (shapesScopes(declaration)) {
            out += text.spelling(declaration.tokens) + '\n';
        } else if (slice.holds[index]) {
            std::size_t at = declaration.tokens.begin;
            for (; cut != slice.cuts.end() && cut->begin < declaration.tokens.end; ++cut) {
                text.appendCode({std::exchange(at, cut->end), cut->begin}, out);
                out += ";\n";
            }
            text.appendCode({at, declaration.tokens.end}, out);
        }
        for (const auto& [after, code] : roots.additions)
            if (after == index)
                out += "# 1 \"warpdesk-preview\"\n" + code + '\n';
    }
    return out;
}

} // namespace warpdesk::preview

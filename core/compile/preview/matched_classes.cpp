#include "core/compile/preview/matched_classes.h"

#include <algorithm>

namespace warpdesk::preview {
namespace {

/// The class that a type in this declaration is, or points to, through any aliases. Empty if that is not certain.
ClassCandidates classOf(const Outline& outline, std::size_t index, TokenRange type, int aliasesLeft = 8) {
    const PreprocessedText& text = outline.text();
    std::size_t at = type.begin;
    while (isAnyOf(text[at], {"const", "volatile", "struct", "class", "enum"}))
        ++at;
    if (at >= type.end || !startsName(text, at) || aliasesLeft == 0)
        return {};
    const QualifiedName name = readName(text, at);
    const bool isParameter = text.contains(outline.declarations()[index].templateParameters, name.parts.front());
    // Braces or parentheses after it make it a value or a function's type.
    if ((isParameter && name.parts.size() == 1) || name.hasMemberOfTemplate || isAnyOf(text[name.end], {"(", "{"}))
        return {};
    const Scopes visible = visibleFrom(outline.scopeOf(index));
    const QualifiedName qualifier{{name.parts.begin(), name.parts.end() - 1}, name.isGlobal};
    if (outline.lookUpNamespace(qualifier, visible).empty())
        return {};

    ClassCandidates classes;
    for (const Entity* entity : outline.lookUp(name, visible)) {
        const std::size_t first = entity->declarations.front();
        const Declaration& declaration = outline.declarations()[first];
        ClassCandidates meant;
        if (declaration.kind == Declaration::Kind::Class && declaration.name() == name.parts.back())
            meant = {entity};
        else if (declaration.kind == Declaration::Kind::TypeAlias)
            meant = classOf(outline, first, declaration.parameters, aliasesLeft - 1);
        if (meant.empty())
            return {};
        classes.insert(classes.end(), meant.begin(), meant.end());
    }
    return classes;
}

} // namespace

std::vector<ClassCandidates> matchedClasses(const Outline& outline, std::size_t index) {
    const PreprocessedText& text = outline.text();
    const Declaration& declaration = outline.declarations()[index];
    if (declaration.names.empty())
        return {};
    std::vector<TokenRange> types;
    if (declaration.isTemplate)
        types = text.items(declaration.names.front().arguments.value_or(TokenRange()));
    if (declaration.kind == Declaration::Kind::Function && outline.ownerOf(index) == nullptr)
        std::ranges::copy_if(text.items(declaration.parameters), std::back_inserter(types),
                             [&](TokenRange parameter) { return !text.contains(parameter, "="); });
    std::vector<ClassCandidates> classes;
    for (const TokenRange type : types)
        if (ClassCandidates candidates = classOf(outline, index, type); !candidates.empty())
            classes.push_back(std::move(candidates));
    return classes;
}

} // namespace warpdesk::preview

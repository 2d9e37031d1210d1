#include "core/compile/preview/outline.h"

#include <algorithm>

namespace warpdesk::preview {

void addWithUsed(const Scope& scope, Scopes& scopes) {
    if (std::ranges::count(scopes, &scope) > 0)
        return;
    scopes.push_back(&scope);
    for (const Scope* used : scope.usingDirectives)
        addWithUsed(*used, scopes);
}

Scopes visibleFrom(const Scope& scope) {
    Scopes visible;
    for (const Scope* around = &scope; around != nullptr; around = around->parent)
        addWithUsed(*around, visible);
    return visible;
}

Scopes namespacesNamed(CppToken name, const Scopes& scopes) {
    Scopes named;
    for (const Scope* scope : scopes)
        if (const auto inner = scope->namespaces.find(name); inner != scope->namespaces.end())
            addWithUsed(*inner->second, named);
    return named;
}

Outline::Outline(QByteArray preprocessed)
    : text_(std::move(preprocessed)), declarations_(declarationsIn(text_, {0, text_.size()})) {
    Scope* current = &scopes_.front();
    std::vector<Scope*> outer;
    for (std::size_t index = 0; index < declarations_.size(); ++index) {
        scopeOf_.push_back(current);
        add(index, current, outer);
    }
}

void Outline::add(std::size_t index, Scope*& current, std::vector<Scope*>& outer) {
    const Declaration& declaration = declarations_[index];
    const auto namedScope = [&] {
        const Scopes found = lookUpNamespace(declaration.names.back(), visibleFrom(*current));
        return found.empty() ? nullptr : const_cast<Scope*>(found.front());
    };
    switch (declaration.kind) {
    case Declaration::Kind::ScopeOpening:
        outer.push_back(current);
        for (const QualifiedName& name : declaration.names) {
            for (const CppToken part : name.parts) {
                Scope*& inner = current->namespaces[part];
                if (inner == nullptr)
                    inner = declaration.isInlineNamespace ? current : &scopes_.emplace_back(Scope{current});
                current = inner;
            }
        }
        break;
    case Declaration::Kind::ScopeEnd:
        if (!outer.empty()) {
            current = outer.back();
            outer.pop_back();
        }
        break;
    case Declaration::Kind::UsingDirective:
        for (const Scope* used : lookUpNamespace(declaration.names.back(), visibleFrom(*current)))
            if (std::ranges::count(current->usingDirectives, used) == 0)
                current->usingDirectives.push_back(used);
        break;
    case Declaration::Kind::NamespaceAlias:
        if (Scope* named = namedScope())
            current->namespaces[declaration.name()] = named;
        break;
    case Declaration::Kind::Dispensable: break;
    default:
        for (const QualifiedName& name : declaration.names)
            declare(index, name);
    }
}

void Outline::declare(std::size_t index, const QualifiedName& name) {
    const auto join = [&](const Entity* entity) {
        std::vector<std::size_t>& declarations = const_cast<Entity*>(entity)->declarations;
        if (declarations.empty() || declarations.back() != index)
            declarations.push_back(index);
    };
    if (name.parts.size() > 1) {
        const std::vector<const Entity*> declared = lookUp(name, visibleFrom(scopeOf(index)));
        std::ranges::for_each(declared, join);
        if (declared.empty())
            return;
        const QualifiedName qualifier{{name.parts.begin(), name.parts.end() - 1}, name.isGlobal};
        if (lookUpNamespace(qualifier, visibleFrom(scopeOf(index))).empty())
            owners_[index] = declared.front();
        // What follows the name is looked up in the name's namespace.
        if (std::ranges::count(visibleFrom(*declared.front()->scope), scopeOf_[index]) > 0)
            scopeOf_[index] = declared.front()->scope;
        return;
    }
    std::vector<const Entity*>& named = byName_[name.parts.front()];
    const auto known = std::ranges::find(named, scopeOf_[index], &Entity::scope);
    join(known != named.end() ? *known : named.emplace_back(&entities_.emplace_back(Entity{scopeOf_[index]})));
}

const Entity* Outline::ownerOf(std::size_t declaration) const {
    const auto found = owners_.find(declaration);
    return found != owners_.end() ? found->second : nullptr;
}

const std::vector<const Entity*>& Outline::entitiesNamed(CppToken name) const {
    static const std::vector<const Entity*> none;
    const auto found = byName_.find(name);
    return found != byName_.end() ? found->second : none;
}

std::vector<const Entity*> Outline::lookUp(const QualifiedName& name, const Scopes& visible) const {
    Scopes scopes = name.isGlobal ? visibleFrom(global()) : visible;
    std::vector<const Entity*> found;
    for (const CppToken part : name.parts) {
        for (const Entity* entity : entitiesNamed(part))
            if (std::ranges::count(scopes, entity->scope) > 0)
                found.push_back(entity);
        scopes = namespacesNamed(part, scopes);
    }
    return found;
}

Scopes Outline::lookUpNamespace(const QualifiedName& name, const Scopes& visible) const {
    Scopes scopes = name.isGlobal ? visibleFrom(global()) : visible;
    for (const CppToken part : name.parts)
        scopes = namespacesNamed(part, scopes);
    return scopes;
}

} // namespace warpdesk::preview

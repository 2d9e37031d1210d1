#pragma once

#include "core/compile/preview/declaration.h"

#include <deque>
#include <unordered_map>

namespace warpdesk::preview {

/// A namespace. One that is inline or has no name counts as part of the one around it.
struct Scope {
    const Scope* parent = nullptr;
    std::unordered_map<CppToken, Scope*> namespaces; ///< Aliases too.
    std::vector<const Scope*> usingDirectives;
};

using Scopes = std::vector<const Scope*>;

/// All that is declared under one name in one namespace: overloads, specialisations, and members defined outside
/// their class.
struct Entity {
    const Scope* scope = nullptr;
    std::vector<std::size_t> declarations; ///< Indices, rising.
};

/// The declarations of a translation unit, by namespace and name.
class Outline {
public:
    explicit Outline(QByteArray preprocessed);
    Q_DISABLE_COPY_MOVE(Outline)
    ~Outline() = default;

    [[nodiscard]] const PreprocessedText& text() const { return text_; }
    [[nodiscard]] const std::vector<Declaration>& declarations() const { return declarations_; }
    [[nodiscard]] const Scope& global() const { return scopes_.front(); }
    /// Where the names in a declaration are looked up from.
    [[nodiscard]] const Scope& scopeOf(std::size_t declaration) const { return *scopeOf_[declaration]; }
    /// The class of which a declaration defines a member, or null.
    [[nodiscard]] const Entity* ownerOf(std::size_t declaration) const;

    /// In any namespace.
    [[nodiscard]] const std::vector<const Entity*>& entitiesNamed(CppToken name) const;
    /// Those that the name can mean where `visible` are searched, for its first part that is no namespace.
    [[nodiscard]] std::vector<const Entity*> lookUp(const QualifiedName& name, const Scopes& visible) const;
    /// The same for a name that is a namespace throughout. Its using-directives are followed.
    [[nodiscard]] Scopes lookUpNamespace(const QualifiedName& name, const Scopes& visible) const;

private:
    void add(std::size_t index, Scope*& current, std::vector<Scope*>& outer);
    void declare(std::size_t index, const QualifiedName& name);

    PreprocessedText text_;
    std::vector<Declaration> declarations_;
    std::vector<const Scope*> scopeOf_;
    std::unordered_map<std::size_t, const Entity*> owners_;
    std::deque<Scope> scopes_{1};
    std::deque<Entity> entities_;
    std::unordered_map<CppToken, std::vector<const Entity*>> byName_;
};

/// Appends the scope and those that it uses, directly or not, unless they are there.
void addWithUsed(const Scope& scope, Scopes& scopes);
/// Where a name without a qualifier is searched.
[[nodiscard]] Scopes visibleFrom(const Scope& scope);
/// Where `name::` leads from any of these scopes.
[[nodiscard]] Scopes namespacesNamed(CppToken name, const Scopes& scopes);

} // namespace warpdesk::preview

#pragma once

#include "core/launch/element_type.h"

#include <QHash>
#include <QList>

namespace warpdesk {

/// What a launch needs to know of a C++ or OpenCL C type.
struct SourceType {
    std::optional<ElementType> element; ///< Of the value, or of what is pointed to.
    int lanes = 1;
    bool isPointer = false;
    bool isConst = false; ///< Of what is pointed to.
    QString name;         ///< The class or enumeration, where there is no element.

    bool operator==(const SourceType&) const = default;
};

struct Declaration {
    QString type; ///< As written; that of an array ends in its brackets.
    QString name;
};

/// "const float* x" as "const float*" and "x". The name may be missing.
[[nodiscard]] Declaration splitDeclaration(const QString& text);

/// Finds declarations in a source by their spelling. What depends on the preprocessor stays unknown.
class Declarations {
public:
    Declarations(const QByteArray& source, bool isOpenCl);

    /// Takes the source's spelling as well as the demangler's, and follows typedefs.
    [[nodiscard]] SourceType resolve(const QString& type) const;
    /// The parameters of each definition of a void function of that name; without one, of its prototypes.
    [[nodiscard]] QList<QList<Declaration>> parameterLists(const QString& function) const;
    /// The braces of the first function of that name, and what is in them; empty if none is found.
    [[nodiscard]] QString bodyOf(const QString& function) const;
    /// Those of the `__constant__` and `__device__` variables, by name.
    [[nodiscard]] QHash<QString, QString> variableTypes() const;
    /// Empty unless the struct holds only numbers, pointers and arrays of them.
    [[nodiscard]] QList<ElementType> fieldsOf(const QString& name) const;

private:
    [[nodiscard]] QString expandAliases(QString type) const;

    QString code_; ///< Without comments, strings and directives.
    QHash<QString, QString> aliases_;
    bool isOpenCl_;
};

} // namespace warpdesk

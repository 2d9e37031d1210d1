#pragma once

#include "core/ptx/module.h"

#include <QHash>

/// The names and types that a compiler wrote into a module as DWARF.
namespace warpdesk::debuginfo {

/// An index into DebugInfo::types, since types may refer to each other in a circle.
using TypeId = std::size_t;
constexpr TypeId voidType = 0;

struct Member {
    QString name; ///< Empty for a base class, and for a struct or union without a name.
    TypeId type = voidType;
    qint64 offset = 0;
    int firstBit = 0; ///< Of a bit field, from the lowest bit of the byte at `offset`.
    int bitCount = 0; ///< 0 for any other member.
};

struct Enumerator {
    QString name;
    qint64 value = 0;

    bool operator==(const Enumerator&) const = default;
};

struct Type {
    enum class Kind {
        Void,
        Signed,
        Unsigned,
        Float,
        Boolean,
        Enumeration,
        Pointer, ///< A reference too.
        Array,
        Struct,
        Union,
        Alias, ///< A typedef, or without a name a qualifier other than const.
        Const,
        Function,
        Unknown, ///< Declared only, or of a kind that this reader lacks.
    };

    Kind kind = Kind::Void;
    QString name;
    qint64 size = 0;          ///< 0 for Alias and Const.
    TypeId target = voidType; ///< What it points to, holds or stands for. nvcc gives an enumeration none.
    QList<qint64> extents;    ///< Of an array, the outermost first.
    QList<Member> members;
    QList<Enumerator> enumerators;
    bool isReference = false;
};

struct Variable {
    QString name;
    TypeId type = voidType;
};

struct LocalVariable {
    QString name;
    TypeId type = voidType;
    quint64 offset = 0;
};

/// The lines of the PTX between two labels.
struct PtxRange {
    int after = 0;
    int before = std::numeric_limits<int>::max();

    [[nodiscard]] bool holds(int ptxLine) const { return ptxLine > after && ptxLine < before; }
};

/// Where a variable, or a piece of it, is kept.
struct Location {
    enum class Kind : quint8 {
        InRegister,
        InVariable, ///< `offset` bytes into a variable of the PTX.
        AtRegister, ///< `offset` bytes past the address in a register.
        Constant    ///< `offset` is its value.
    };

    Kind kind = Kind::Constant;
    QByteArray name;
    qint64 offset = 0;
    PtxRange range;
    qint64 pieceOffset = 0;
    qint64 pieceBytes = 0; ///< 0 for the whole.
};

struct ScopeVariable {
    QString name;
    TypeId type = voidType;
    int line = 0;
    bool isParameter = false;
    QList<Location> locations;
};

/// A function, an inlined call or a block.
struct CodeScope {
    QString function; ///< Empty for a block.
    PtxRange range;
    int callFile = 0; ///< Of an inlined call: the index of a ".file".
    int callLine = 0;
    int parent = 0;
    QList<int> children;
    QList<ScopeVariable> variables;
};

struct DebugInfo {
    std::vector<Type> types{1};
    QHash<QString, QList<Variable>> parameters;  ///< By the kernel's symbol.
    QHash<QString, TypeId> variables;            ///< The module's, by their symbols.
    QHash<QString, QList<LocalVariable>> locals; ///< By the symbol of the variable that they are gathered in.
    std::vector<CodeScope> scopes{1};            ///< The first is the module. Others are read only on request.

    /// What is behind aliases and qualifiers.
    [[nodiscard]] const Type& resolved(TypeId type) const;
    /// An array counts as const if its elements are.
    [[nodiscard]] bool isConst(TypeId type) const;
    /// "const float*".
    [[nodiscard]] QString spelling(TypeId type) const;
};

enum class Scopes : bool { Skipped, Read };

/// Empty for a module that has no debug information, or none that can be read.
[[nodiscard]] DebugInfo readDebugInfo(const ptx::Module& module, Scopes scopes = Scopes::Skipped);

} // namespace warpdesk::debuginfo

#pragma once

#include "core/ptx/token_reader.h"

#include <vector>

namespace warpdesk::ptx {

enum class Space : quint8 { Register, Parameter, Global, Constant, Shared, Local, Texture };

/// Who sees a name of a module. A weak definition gives way to any other of that name.
enum class Linkage : quint8 { Local, Extern, Weak, Visible };

/// A declared name: a parameter, a register or a variable.
struct Variable {
    Span name;
    Span type; ///< ".u64".
    Span initializer;
    qint64 count = 1; ///< Elements, over all dimensions and vector lanes; 0 for "[]".
    int elementBytes = 0;
    int alignment = 0;     ///< 0 where none is written.
    int registerCount = 0; ///< The N of "%r<N>".
    Space space = Space::Register;
    bool isArray = false;
    Linkage linkage = Linkage::Local;

    [[nodiscard]] qint64 bytes() const { return count * elementBytes; }
    [[nodiscard]] bool isExtern() const { return linkage == Linkage::Extern; }
    /// `__device__` or `__constant__`.
    [[nodiscard]] bool isInDeviceMemory() const { return space == Space::Global || space == Space::Constant; }
};

[[nodiscard]] std::optional<Space> spaceNamed(std::string_view directive);

/// Reads one declaration, from its first directive up to but not including a ";" or ")", and appends its names.
/// In a parameter list a comma ends the declaration too.
void parseDeclaration(TokenReader& tokens, bool inParameterList, std::vector<Variable>& variables);

} // namespace warpdesk::ptx

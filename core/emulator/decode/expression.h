#pragma once

#include "core/emulator/operations/operation.h"

#include <functional>
#include <optional>

namespace warpdesk::emulator {

struct Literal {
    enum class Kind : quint8 { Signed, Unsigned, Single, Double };

    Kind kind = Kind::Signed;
    quint64 bits = 0;
};

/// The address of a variable or a function; `isGeneric` for "generic(name)".
using AddressOfName = std::function<std::optional<quint64>(std::string_view name, bool isGeneric)>;

/// Evaluates a constant expression by PTX's rules. Empty for anything else.
[[nodiscard]] std::optional<Literal> evaluateConstant(std::string_view text, const AddressOfName& addressOf = {});

/// The bits that stand for the constant in an operand of that type, if it can have that type.
[[nodiscard]] std::optional<quint64> encodeLiteral(Literal literal, OperandType type);

} // namespace warpdesk::emulator

#pragma once

#include "core/base/result.h"

#include <vector>

namespace warpdesk::emulator {

/// C's expressions that change nothing, without casts. A PTX register is a name too.
struct Expression {
    enum class Kind : quint8 { Number, Name, Member, Index, Call, Unary, Binary, Choice };

    [[nodiscard]] static Result<Expression> parse(const QString& text);
    /// The parts that `&&` joins.
    [[nodiscard]] std::vector<const Expression*> conjuncts() const;
    /// Whether it names nothing that differs between the threads of a block, or over time.
    [[nodiscard]] bool isOfBlockAlone() const;

    Kind kind = Kind::Number;
    QString text; ///< The number, the name or the operator.
    std::vector<Expression> operands;
};

} // namespace warpdesk::emulator

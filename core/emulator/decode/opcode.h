#pragma once

#include "core/emulator/operations/operation.h"
#include "core/emulator/program/memory_map.h"

#include <optional>

namespace warpdesk::emulator {

struct DataType {
    OperandType type = OperandType::Int32;
    int bytes = 4;
    bool isSigned = false;
    int parts = 1; ///< A b128 is two parts of 8 bytes, each in a register of its own.
};

/// For "u32", without the dot.
[[nodiscard]] std::optional<DataType> dataTypeNamed(std::string_view name);
[[nodiscard]] DataType untypedData(int bytes);
[[nodiscard]] int operandBits(OperandType type);

/// An instruction's name and modifiers. Each is taken by whoever understands it; one that is left refuses the kernel.
class Opcode {
public:
    using Names = std::initializer_list<std::string_view>;

    explicit Opcode(std::string_view text);

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] std::string_view name() const { return text_.substr(0, text_.find('.')); }
    [[nodiscard]] const std::vector<std::string_view>& left() const { return modifiers_; }

    bool take(std::string_view modifier);
    /// The first of these that is there; empty if none is.
    std::string_view takeOneOf(Names modifiers);
    /// Generic where none is written.
    Space takeSpace();
    std::optional<DataType> takeType();
    /// The 4 of ".v4"; 1 for a scalar.
    int takeVectorLength();
    /// All threads see one memory here, so a scope changes nothing.
    void takeScope();
    /// Nor do hints for caches. True if one of them adds an operand.
    bool takeCacheHints();
    /// For an opcode that operations/ has judged.
    void takeAll() { modifiers_.clear(); }

private:
    std::string_view text_;
    std::vector<std::string_view> modifiers_;
};

} // namespace warpdesk::emulator

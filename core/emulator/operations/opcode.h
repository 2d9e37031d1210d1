#pragma once

#include "core/emulator/operations/opcode_text.h"
#include "core/emulator/operations/operation.h"

namespace warpdesk::emulator::operations {

// clang-format off
enum class Type : quint8 {
    None, Pred, B1, B16, B32, B64,
    U2, U4, U8, U16, U32, U64, U16x2,
    S2, S4, S8, S16, S32, S64, S16x2,
    E2m1, E2m3, E3m2, Ue8m0, Ue4m3, E2m1x2, E2m3x2, E3m2x2, Ue8m0x2,
    E4m3, E5m2, E4m3x2, E5m2x2, F16, F16x2, Bf16, Bf16x2, Tf32, F32, F64
};
// clang-format on

[[nodiscard]] std::string_view nameOf(Type type);
/// Of the whole register, for a packed type.
[[nodiscard]] int bitsOf(Type type);
/// The type of each half of a packed type; any other type is its own element.
[[nodiscard]] Type elementOf(Type type);
[[nodiscard]] OperandType operandTypeOf(Type type);

[[nodiscard]] constexpr bool isSigned(Type type) {
    return type >= Type::S2 && type <= Type::S16x2;
}
[[nodiscard]] constexpr bool isFloat(Type type) {
    return type >= Type::E2m1;
}
[[nodiscard]] constexpr bool isHalf(Type type) {
    return type >= Type::F16 && type <= Type::Bf16x2;
}
template <typename... Types>
[[nodiscard]] constexpr bool isOneOf(Type type, Types... candidates) {
    return ((type == candidates) || ...);
}

enum class Rounding : quint8 { Nearest, TowardZero, Down, Up, NearestAway };

/// The opcode of an instruction that computes. Its types are not among its modifiers.
class Opcode : public OpcodeText {
public:
    explicit Opcode(std::string_view text, std::span<const OperandForm> operands = {});

    [[nodiscard]] std::span<const OperandForm> operands() const { return operands_; }
    /// Types count in the order written, and are `None` past the last.
    [[nodiscard]] Type type(std::size_t index = 0) const { return index < types_.size() ? types_[index] : Type::None; }
    [[nodiscard]] std::size_t typeCount() const { return types_.size(); }

    /// The place among the choices of the first modifier that is one of them.
    std::optional<int> takeOneOf(Names choices) { return takeAmong(choices); }
    /// .rn, .rz, .rm or .rp.
    std::optional<Rounding> takeRounding();

    /// Fails if a modifier was not taken.
    [[nodiscard]] Result<> finish() const;
    /// `reason` completes "… is not supported: ".
    [[nodiscard]] tl::unexpected<Error> refuse(const QString& reason) const;
    [[nodiscard]] tl::unexpected<Error> refuseForm() const;

private:
    std::vector<Type> types_;
    std::span<const OperandForm> operands_;
};

/// Empty for a form that is not supported.
using Decoded = std::optional<Operation>;

} // namespace warpdesk::emulator::operations

#include "core/emulator/operations/opcode.h"

#include <algorithm>

namespace warpdesk::emulator::operations {
namespace {

struct TypeTraits {
    std::string_view name;
    int bits = 0;
    Type element = Type::None;
};

/// In the order of `Type`.
// clang-format off
constexpr std::array<TypeTraits, 40> typeTraits{{
    {}, {"pred", 1}, {"b1", 1}, {"b16", 16}, {"b32", 32}, {"b64", 64},
    {"u2", 2}, {"u4", 4}, {"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64}, {"u16x2", 32, Type::U16},
    {"s2", 2}, {"s4", 4}, {"s8", 8}, {"s16", 16}, {"s32", 32}, {"s64", 64}, {"s16x2", 32, Type::S16},
    {"e2m1", 4}, {"e2m3", 6}, {"e3m2", 6}, {"ue8m0", 8}, {"ue4m3", 8}, {"e2m1x2", 8, Type::E2m1},
    {"e2m3x2", 16, Type::E2m3}, {"e3m2x2", 16, Type::E3m2}, {"ue8m0x2", 16, Type::Ue8m0},
    {"e4m3", 8}, {"e5m2", 8}, {"e4m3x2", 16, Type::E4m3}, {"e5m2x2", 16, Type::E5m2},
    {"f16", 16}, {"f16x2", 32, Type::F16}, {"bf16", 16}, {"bf16x2", 32, Type::Bf16},
    {"tf32", 32}, {"f32", 32}, {"f64", 64}
}};
// clang-format on

} // namespace

std::string_view nameOf(Type type) {
    return typeTraits[static_cast<std::size_t>(type)].name;
}

int bitsOf(Type type) {
    return typeTraits[static_cast<std::size_t>(type)].bits;
}

Type elementOf(Type type) {
    const Type element = typeTraits[static_cast<std::size_t>(type)].element;
    return element == Type::None ? type : element;
}

OperandType operandTypeOf(Type type) {
    switch (type) {
    case Type::Pred: return OperandType::Predicate;
    case Type::F16: return OperandType::F16;
    case Type::Bf16: return OperandType::Bf16;
    case Type::F32: return OperandType::F32;
    case Type::F64: return OperandType::F64;
    default: break;
    }
    switch (bitsOf(type)) {
    case 64: return OperandType::Int64;
    case 32: return OperandType::Int32;
    case 16: return OperandType::Int16;
    default: return OperandType::Int8;
    }
}

Opcode::Opcode(std::string_view text, std::span<const OperandForm> operands) : OpcodeText(text), operands_(operands) {
    for (const std::string_view word : left()) {
        const auto* type = std::ranges::find(typeTraits.begin() + 1, typeTraits.end(), word, &TypeTraits::name);
        if (type != typeTraits.end())
            types_.push_back(static_cast<Type>(type - typeTraits.begin()));
    }
    for (const Type type : types_)
        take(typeTraits[static_cast<std::size_t>(type)].name);
}

std::optional<Rounding> Opcode::takeRounding() {
    const std::optional<int> place = takeOneOf({"rn", "rz", "rm", "rp"});
    return place ? std::optional(static_cast<Rounding>(*place)) : std::nullopt;
}

Result<> Opcode::finish() const {
    if (left().empty())
        return {};
    return refuse(fill("the emulator knows no .%1 on it", excerpt(left().front())));
}

tl::unexpected<Error> Opcode::refuse(const QString& reason) const {
    return fail(ErrorKind::Rejected, fill("%1 is not supported: %2.", excerpt(text()), reason));
}

tl::unexpected<Error> Opcode::refuseForm() const {
    return refuse(fill("the emulator has no %1 with these types, modifiers and operands", excerpt(name())));
}

} // namespace warpdesk::emulator::operations

#include "core/emulator/decode/opcode.h"

#include <algorithm>

namespace warpdesk::emulator {

DataType untypedData(int bytes) {
    using enum OperandType;
    return {bytes == 1 ? Int8 : bytes == 2 ? Int16 : bytes == 4 ? Int32 : Int64, bytes};
}

std::optional<DataType> dataTypeNamed(std::string_view name) {
    using enum OperandType;
    static constexpr std::array<std::pair<std::string_view, DataType>, 8> named{{{"pred", {Predicate, 1}},
                                                                                 {"f16", {F16, 2}},
                                                                                 {"bf16", {Bf16, 2}},
                                                                                 {"f16x2", {Int32, 4}},
                                                                                 {"bf16x2", {Int32, 4}},
                                                                                 {"f32", {F32, 4}},
                                                                                 {"f64", {F64, 8}},
                                                                                 {"b128", {Int64, 8, false, 2}}}};
    for (const auto& [known, type] : named)
        if (known == name)
            return type;
    if (name.empty() || std::string_view("bus").find(name.front()) == std::string_view::npos)
        return std::nullopt;
    constexpr std::array<std::string_view, 4> widths{"8", "16", "32", "64"};
    const auto* width = std::ranges::find(widths, name.substr(1));
    if (width == widths.end())
        return std::nullopt;
    DataType type = untypedData(1 << (width - widths.begin()));
    type.isSigned = name.front() == 's';
    return type;
}

int operandBits(OperandType type) {
    constexpr std::array bits{1, 8, 16, 32, 64, 16, 16, 32, 64};
    return bits[static_cast<std::size_t>(type)];
}

std::string_view Opcode::takeOneOf(Names modifiers) {
    const std::optional<int> place = takeAmong(modifiers);
    return place ? std::data(modifiers)[*place] : std::string_view();
}

Space Opcode::takeSpace() {
    // A block is a cluster of its own, since the instructions that reach another block are refused.
    if (!takeOneOf({"shared", "shared::cta", "shared::cluster"}).empty())
        return Space::Shared;
    if (!takeOneOf({"param", "param::entry", "param::func"}).empty())
        return Space::Parameter;
    return take("global")  ? Space::Global
           : take("local") ? Space::Local
           : take("const") ? Space::Constant
                           : Space::Generic;
}

std::optional<DataType> Opcode::takeType() {
    for (const std::string_view modifier : left()) {
        if (const auto type = dataTypeNamed(modifier)) {
            take(modifier);
            return type;
        }
    }
    return std::nullopt;
}

int Opcode::takeVectorLength() {
    const std::string_view vector = takeOneOf({"v2", "v4", "v8"});
    return vector.empty() ? 1 : vector.back() - '0';
}

void Opcode::takeScope() {
    takeOneOf({"cta", "cluster", "gpu", "sys"});
}

bool Opcode::takeCacheHints() {
    takeOneOf({"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate"});
    takeOneOf({"L2::evict_normal", "L2::evict_first", "L2::evict_last"});
    takeOneOf({"L2::64B", "L2::128B", "L2::256B"});
    return take("L2::cache_hint");
}

} // namespace warpdesk::emulator

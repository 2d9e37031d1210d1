#include "core/emulator/decode/opcode.h"

#include <algorithm>

namespace warpdesk::emulator {

std::string_view Opcode::takeOneOf(Names modifiers) {
    const std::optional<int> place = takeAmong(modifiers);
    return place ? std::data(modifiers)[*place] : std::string_view();
}

Space Opcode::takeSpace() {
    if (!takeOneOf({"shared", "shared::cta"}).empty())
        return Space::Shared;
    if (take("shared::cluster"))
        return Space::Cluster;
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

MemoryOrder Opcode::takeMemoryOrder() {
    const std::string_view semantics = takeOneOf({"relaxed", "acquire", "release", "acq_rel", "sc"});
    const std::string_view scope = takeOneOf({"cta", "cluster", "gpu", "sys", "gl"});
    const bool doesBoth = semantics == "acq_rel" || semantics == "sc";
    return {.strength = semantics.empty() ? MemoryOrder::Strength::Plain : MemoryOrder::Strength::Atomic,
            .scope = scope == "cta"       ? MemoryOrder::Scope::Block
                     : scope == "cluster" ? MemoryOrder::Scope::Cluster
                                          : MemoryOrder::Scope::Device,
            .acquires = doesBoth || semantics == "acquire",
            .releases = doesBoth || semantics == "release"};
}

bool Opcode::takeCacheHints() {
    takeOneOf({"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate"});
    takeOneOf({"L2::evict_normal", "L2::evict_first", "L2::evict_last"});
    takeOneOf({"L2::64B", "L2::128B", "L2::256B"});
    return take("L2::cache_hint");
}

} // namespace warpdesk::emulator

#include "core/emulator/decode/initializer.h"

#include "core/emulator/decode/lists.h"
#include "core/emulator/decode/opcode.h"
#include "core/emulator/program/lanes.h"

namespace warpdesk::emulator {
namespace {

constexpr std::size_t maxDimensions = 32;
constexpr quint64 maxVariableBytes = quint64{1} << 44;

/// The lengths in the brackets after the name; 0 for "[]".
std::vector<quint64> dimensionsOf(const ptx::Module& module, const ptx::Variable& variable) {
    std::vector<quint64> dimensions;
    ptx::TokenReader tokens(module.text, variable.name.end);
    while (dimensions.size() < maxDimensions && tokens.takeIf('[')) {
        dimensions.push_back(tokens.takeInteger().value_or(0));
        tokens.takeIf(']');
    }
    return dimensions;
}

struct InitializerWriter {
    DataType type;
    const AddressOfName& addressOf;

    /// A list may be shorter than its dimension, and may leave out the inner braces.
    [[nodiscard]] bool write(std::string_view text, std::span<const quint64> dimensions,
                             std::span<std::byte> memory) const {
        const std::size_t elementBytes = static_cast<std::size_t>(type.bytes) * type.parts;
        const auto list = insideOf(text, '{');
        if (!list) {
            const auto literal = evaluateConstant(text, addressOf);
            const auto bits = literal ? encodeLiteral(*literal, type.type) : std::nullopt;
            if (bits && memory.size() >= elementBytes)
                writeBits(memory.data(), type.bytes, *bits);
            return bits && memory.size() >= elementBytes;
        }
        const std::vector<std::string_view> items = splitList(*list);
        std::size_t at = 0;
        for (const std::string_view item : items) {
            const bool isNested = item.starts_with('{');
            if (isNested && dimensions.empty())
                return false;
            const std::size_t bytes =
                isNested ? memory.size() / (dimensions.front() > 0 ? dimensions.front() : items.size()) : elementBytes;
            if (at + bytes > memory.size() ||
                !write(item, dimensions.subspan(isNested ? 1 : 0), memory.subspan(at, bytes)))
                return false;
            at += bytes;
        }
        return true;
    }
};

} // namespace

quint64 initializedBytes(const ptx::Module& module, const ptx::Variable& variable) {
    const auto list = variable.count == 0 ? insideOf(module.view(variable.initializer), '{') : std::nullopt;
    if (!list)
        return variable.bytes();
    quint64 bytes = splitList(*list).size() * variable.elementBytes;
    for (const quint64 length : dimensionsOf(module, variable))
        if (length > 0)
            bytes = bytes > maxVariableBytes / length ? maxVariableBytes : bytes * length;
    return bytes;
}

bool writeInitializer(const ptx::Module& module, const ptx::Variable& variable, const AddressOfName& addressOf,
                      std::span<std::byte> memory) {
    const auto type = dataTypeNamed(module.view(variable.type).substr(1));
    return type && InitializerWriter{*type, addressOf}.write(module.view(variable.initializer),
                                                             dimensionsOf(module, variable), memory);
}

} // namespace warpdesk::emulator

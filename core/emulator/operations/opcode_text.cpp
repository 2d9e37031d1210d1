#include "core/emulator/operations/opcode_text.h"

#include "core/base/format.h"

#include <algorithm>

namespace warpdesk::emulator {

QString excerpt(std::string_view text) {
    constexpr std::size_t longest = 120;
    return toString(QByteArrayView(text.substr(0, longest))).simplified() + (text.size() > longest ? "…" : "");
}

OpcodeText::OpcodeText(std::string_view text) : text_(text), name_(text.substr(0, text.find('.'))) {
    for (std::size_t dot = text.find('.'); dot != std::string_view::npos;) {
        const std::size_t next = text.find('.', dot + 1);
        modifiers_.push_back(text.substr(dot + 1, next - dot - 1));
        dot = next;
    }
}

std::optional<int> OpcodeText::takeAmong(Names choices) {
    const auto modifier = std::ranges::find_first_of(modifiers_, choices);
    if (modifier == modifiers_.end())
        return {};
    const auto place = static_cast<int>(std::ranges::find(choices, *modifier) - choices.begin());
    modifiers_.erase(modifier);
    return place;
}

} // namespace warpdesk::emulator

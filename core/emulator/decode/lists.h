#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// Takes apart the bracketed lists of operands and initial values.
namespace warpdesk::emulator {

/// The parts between separators that no bracket encloses, without the space and comments around them.
[[nodiscard]] std::vector<std::string_view> splitList(std::string_view text, char separator = ',');

/// What stands between `open` at the start of the text and its partner at the end.
[[nodiscard]] std::optional<std::string_view> insideOf(std::string_view text, char open);

} // namespace warpdesk::emulator

#pragma once

#include <QString>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace warpdesk::emulator {

/// PTX text for a message, cut short if it is long.
[[nodiscard]] QString excerpt(std::string_view text);

/// An instruction's name and modifiers. Each is taken by whoever understands it; one that is left refuses the kernel.
class OpcodeText {
public:
    using Names = std::initializer_list<std::string_view>;

    explicit OpcodeText(std::string_view text);

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] const std::vector<std::string_view>& left() const { return modifiers_; }

    bool take(std::string_view modifier) { return takeAmong({modifier}).has_value(); }
    /// For an opcode that another decoder has judged.
    void takeAll() { modifiers_.clear(); }

protected:
    /// Takes the first modifier that is among the choices, and gives its place among them.
    std::optional<int> takeAmong(Names choices);

private:
    std::string_view text_;
    std::string_view name_;
    std::vector<std::string_view> modifiers_;
};

} // namespace warpdesk::emulator

#pragma once

#include <QtGlobal>

#include <optional>

namespace warpdesk {

/// What the assembler tells the scheduler of an instruction, from sm_70 on.
struct Schedule {
    static constexpr int scoreboardCount = 6;

    int stallCycles = 0;                ///< Before the warp issues its next instruction.
    std::optional<int> writeScoreboard; ///< Held until the result is there.
    std::optional<int> readScoreboard;  ///< Held until the operands have been read.
    unsigned waitMask = 0;              ///< A bit for each scoreboard that must be free first.

    /// From the upper 64 of the instruction's 128 bits.
    [[nodiscard]] static Schedule decode(quint64 upperHalf) {
        const auto field = [&](int firstBit, int width) {
            return static_cast<int>((upperHalf >> (firstBit - 64)) & ((1U << width) - 1));
        };
        const auto scoreboard = [](int number) {
            return number < scoreboardCount ? std::optional(number) : std::nullopt;
        };
        return {field(105, 4), scoreboard(field(110, 3)), scoreboard(field(113, 3)),
                static_cast<unsigned>(field(116, scoreboardCount))};
    }

    [[nodiscard]] bool waitsOn(int scoreboard) const { return ((waitMask >> scoreboard) & 1U) != 0; }
    [[nodiscard]] bool holds(int scoreboard) const {
        return writeScoreboard == scoreboard || readScoreboard == scoreboard;
    }
};

} // namespace warpdesk

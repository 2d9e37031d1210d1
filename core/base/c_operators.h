#pragma once

#include <QStringList>

#include <algorithm>
#include <array>

namespace warpdesk {

/// How tightly one of C's binary operators binds, from 1 for "||"; 0 for any other token.
[[nodiscard]] inline int bindingOf(const QString& token) {
    static const std::array<QStringList, 10> levels{{{"||"},
                                                     {"&&"},
                                                     {"|"},
                                                     {"^"},
                                                     {"&"},
                                                     {"==", "!="},
                                                     {"<", "<=", ">", ">="},
                                                     {"<<", ">>"},
                                                     {"+", "-"},
                                                     {"*", "/", "%"}}};
    const auto level = std::ranges::find_if(levels, [&](const QStringList& one) { return one.contains(token); });
    return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
}

} // namespace warpdesk

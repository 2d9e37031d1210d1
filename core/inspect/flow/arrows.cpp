#include "core/inspect/flow/arrows.h"

#include <QHash>

#include <algorithm>
#include <map>

namespace warpdesk {

QList<Arrow> branchesOf(const Flow& flow) {
    QHash<QString, int> lineOfLabel;
    for (int index = 0; index < flow.size(); ++index)
        if (!flow[index].isInstruction())
            lineOfLabel.insert(flow[index].label, index);
    QList<Arrow> arrows;
    for (int index = 0; index < flow.size(); ++index)
        for (const QString& target : flow[index].targets)
            if (const int to = lineOfLabel.value(target, -1); to >= 0 && (to != index - 1 || flow[index].fallsThrough))
                arrows.append({index, to});
    return arrows;
}

QList<Arrow> inLanes(QList<Arrow> arrows) {
    std::ranges::stable_sort(arrows, {}, [](const Arrow& arrow) { return std::abs(arrow.to - arrow.from); });
    std::vector<std::map<int, int>> topByBottom;
    for (Arrow& arrow : arrows) {
        const int top = std::min(arrow.from, arrow.to);
        const int bottom = std::max(arrow.from, arrow.to);
        const auto free = std::ranges::find_if(topByBottom, [&](const std::map<int, int>& lane) {
            const auto next = lane.lower_bound(top);
            return next == lane.end() || next->second > bottom;
        });
        arrow.lane = static_cast<int>(free - topByBottom.begin());
        (free == topByBottom.end() ? topByBottom.emplace_back() : *free).emplace(bottom, top);
    }
    return arrows;
}

} // namespace warpdesk

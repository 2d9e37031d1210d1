#include "core/emulator/program/paths.h"

#include <deque>
#include <unordered_set>

namespace warpdesk::emulator {

std::optional<int> firstReached(const std::vector<Instruction>& code, int from,
                                const std::function<bool(int)>& isWanted) {
    std::unordered_set<int> seen;
    for (std::deque<int> open{from}; !open.empty(); open.pop_front()) {
        const int at = open.front();
        if (isWanted(at))
            return at;
        if (!seen.insert(at).second)
            continue;
        open.insert(open.end(), code[at].targets.begin(), code[at].targets.end());
        if (code[at].reachesNext())
            open.push_back(at + 1);
    }
    return std::nullopt;
}

bool leadsTo(const std::vector<Instruction>& code, int from, int to) {
    return firstReached(code, from, [to](int at) { return at == to; }).has_value();
}

} // namespace warpdesk::emulator

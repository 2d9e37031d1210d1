#include "core/inspect/flow/loops.h"

#include <QMap>
#include <QSet>

#include <algorithm>

namespace warpdesk {
namespace {

/// Which blocks lie on every way to another, from a root above all the entries.
class Dominators {
public:
    explicit Dominators(const QList<FlowBlock>& blocks)
        : root_(static_cast<int>(blocks.size())), rank_(root_ + 1, unreached), parent_(root_ + 1, unreached) {
        QList<int> order = rankInPostorder(blocks);
        std::ranges::reverse(order);
        parent_[root_] = root_;
        for (bool hasChanged = true; std::exchange(hasChanged, false);)
            for (const int block : std::as_const(order)) {
                int parent = blocks[block].isEntry ? root_ : unreached;
                for (const int before : blocks[block].predecessors)
                    if (isReached(before))
                        parent = parent == unreached ? before : commonParent(parent, before);
                hasChanged |= std::exchange(parent_[block], parent) != parent;
            }
    }

    [[nodiscard]] bool isReached(int block) const { return parent_[block] != unreached; }

    [[nodiscard]] bool dominates(int upper, int lower) const {
        return isReached(upper) && isReached(lower) && rank_[lower] <= rank_[upper] &&
               commonParent(upper, lower) == upper;
    }

private:
    static constexpr int unreached = -1;

    QList<int> rankInPostorder(const QList<FlowBlock>& blocks) {
        QList<int> order;
        QList<qsizetype> edgesTaken(blocks.size(), -1);
        QList<int> path;
        const auto enter = [&](int block) {
            if (edgesTaken[block] < 0) {
                edgesTaken[block] = 0;
                path.append(block);
            }
        };
        for (int entry = 0; entry < blocks.size(); ++entry) {
            if (blocks[entry].isEntry)
                enter(entry);
            while (!path.isEmpty()) {
                const int block = path.last();
                if (edgesTaken[block] < blocks[block].successors.size()) {
                    enter(blocks[block].successors[edgesTaken[block]++]);
                } else {
                    rank_[block] = static_cast<int>(order.size());
                    order.append(path.takeLast());
                }
            }
        }
        rank_[root_] = static_cast<int>(order.size());
        return order;
    }

    [[nodiscard]] int commonParent(int one, int other) const {
        while (one != other) {
            int& lower = rank_[one] < rank_[other] ? one : other;
            lower = parent_[lower];
        }
        return one;
    }

    int root_;
    QList<int> rank_;
    QList<int> parent_;
};

Loop loopBackTo(int head, QList<int> pending, const QList<FlowBlock>& blocks, const Dominators& dominators,
                const Flow& flow) {
    Loop loop{.head = blocks[head].firstLine, .backBranch = blocks[std::ranges::max(pending)].endLine - 1};
    QSet<int> body{head};
    while (!pending.isEmpty())
        if (const int block = pending.takeLast(); !body.contains(block) && dominators.isReached(block)) {
            body.insert(block);
            pending += blocks[block].predecessors;
        }
    for (const int block : std::as_const(body))
        for (int line = blocks[block].firstLine; line < blocks[block].endLine; ++line)
            if (flow[line].isInstruction())
                loop.lines.append(line);
    std::ranges::sort(loop.lines);
    loop.head = *std::ranges::lower_bound(std::as_const(loop.lines), loop.head);
    return loop;
}

/// Sorts the loops by the heads of all that enclose them, and gives each its depth.
QList<Loop> nested(QList<Loop> loops) {
    std::ranges::stable_sort(loops, std::greater(), [](const Loop& loop) { return loop.lines.size(); });
    QMap<QList<int>, Loop> byHeads;
    for (Loop loop : std::as_const(loops)) {
        QList<int> heads;
        for (const Loop& outer : std::as_const(loops))
            if (outer.holds(loop.head))
                heads.append(outer.head);
        loop.depth = static_cast<int>(heads.size());
        byHeads.insert(heads, loop);
    }
    return byHeads.values();
}

void markWaits(QList<Loop>& loops, const Flow& flow) {
    constexpr qsizetype longestWait = 12;
    for (qsizetype index = 0; index < loops.size(); ++index) {
        const QList<int> lines = loops[index].lines;
        const bool holdsAnother = loops.value(index + 1).depth > loops[index].depth;
        loops[index].isWait = !holdsAnother && lines.size() <= longestWait &&
                              std::ranges::any_of(lines, [&](int line) { return flow[line].pollsBarrier; });
    }
}

void markMainLoop(QList<Loop>& loops) {
    Loop* largest = nullptr;
    for (Loop& loop : loops) {
        const bool isInnermost = std::ranges::none_of(std::as_const(loops), [&](const Loop& inner) {
            return !inner.isWait && inner.depth > loop.depth && loop.holds(inner.head);
        });
        if (isInnermost && !loop.isWait && (largest == nullptr || loop.lines.size() > largest->lines.size()))
            largest = &loop;
    }
    if (largest != nullptr)
        largest->isMain = true;
}

} // namespace

QList<Loop> loopsOf(const Flow& flow) {
    const QList<FlowBlock> blocks = flowGraphOf(flow);
    const Dominators dominators(blocks);
    QList<Loop> loops;
    for (int head = 0; head < blocks.size(); ++head) {
        QList<int> returning = blocks[head].predecessors;
        returning.removeIf([&](int block) { return !dominators.dominates(head, block); });
        if (!returning.isEmpty())
            loops.append(loopBackTo(head, returning, blocks, dominators, flow));
    }
    loops = nested(loops);
    markWaits(loops, flow);
    markMainLoop(loops);
    return loops;
}

qint64 Loop::totalOf(const QList<qint64>& byLine) const {
    qint64 total = 0;
    for (const int line : lines)
        total += byLine[line];
    return total;
}

qsizetype hottestLoop(const QList<Loop>& loops, const QList<qint64>& executions) {
    qsizetype hottest = -1;
    qint64 most = 0;
    for (qsizetype index = 0; index < loops.size(); ++index) {
        const Loop& loop = loops[index];
        qint64 own = executions.isEmpty() ? qint64{loop.isMain} : loop.totalOf(executions);
        for (const Loop& inner : executions.isEmpty() ? QList<Loop>() : loops)
            own -= inner.depth == loop.depth + 1 && loop.holds(inner.head) ? inner.totalOf(executions) : 0;
        if (!loop.isWait && own > most) {
            most = own;
            hottest = index;
        }
    }
    return hottest;
}

} // namespace warpdesk

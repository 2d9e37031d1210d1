#include "core/counters/hardware_counters.h"

#include "core/serial/table.h"

#include <algorithm>
#include <numeric>

namespace warpdesk {

Stalls& Stalls::operator+=(const Stalls& more) {
    for (const auto& [key, count] : more.samples.asKeyValueRange())
        samples[key] += count;
    return *this;
}

qint64 Stalls::total() const {
    return std::accumulate(samples.begin(), samples.end(), qint64{0});
}

QList<Stalls::Reason> Stalls::reasons() const {
    static const QList<TableRow> known = readTable(":/tables/stall-reasons.tsv");
    QList<Reason> all;
    for (const auto& [key, count] : samples.asKeyValueRange()) {
        const auto row = std::ranges::find(known, key, [](const TableRow& one) { return one["key"]; });
        all.append(row != known.end() ? Reason{key, (*row)["title"], (*row)["meaning"], count}
                                      : Reason{key, key, {}, count});
    }
    std::ranges::stable_sort(all, std::greater(), &Reason::samples);
    return all;
}

const CounterFigure* HardwareCounters::figure(const QString& key) const {
    const auto found = std::ranges::find(figures, key, &CounterFigure::key);
    return found != figures.end() ? &*found : nullptr;
}

Stalls HardwareCounters::stalls() const {
    Stalls all;
    for (const CountedInstruction& instruction : instructions)
        all += instruction.stalls;
    return all;
}

QList<CountedLine> HardwareCounters::lines() const {
    QMap<std::pair<QString, int>, CountedLine> byPlace;
    for (qsizetype index = 0; const CountedInstruction& instruction : instructions) {
        CountedLine& line = byPlace[{instruction.source.file, instruction.source.line}];
        line.source = instruction.source;
        line.counters += instruction.counters;
        line.stalls += instruction.stalls;
        line.instructions.append(index++);
    }
    return byPlace.values();
}

} // namespace warpdesk

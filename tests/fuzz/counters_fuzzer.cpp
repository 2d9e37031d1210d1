#include "core/counters/ncu_pages.h"
#include "tests/fuzz/fuzzer.h"

#include <cmath>

namespace warpdesk::fuzz {

/// The input is ncu's three pages, with form feeds between them.
void tryInput(const QByteArray& input) {
    const QList<QByteArray> pages = input.split('\f');
    for (HardwareCounters counters : parseRawPage(pages.first()).value_or(QList<HardwareCounters>(1))) {
        for (const RooflinePoint& point : counters.roofline.value_or(Roofline()).points)
            Q_ASSERT(std::isfinite(std::log10(counters.roofline->intensityOf(point))));
        addSourcePages(pages.value(1), pages.value(2), counters);
        qint64 samples = 0;
        for (const CountedLine& line : counters.lines())
            for (const Stalls::Reason& reason : line.stalls.reasons())
                samples += reason.samples;
        Q_ASSERT(samples == counters.stalls().total());
    }
}

} // namespace warpdesk::fuzz

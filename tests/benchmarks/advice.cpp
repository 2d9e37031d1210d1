// Each piece of advice on a GPU: that its kernel gets it, and what following it gains.

#include "core/report/tuning_reports.h"
#include "tests/core/advice/advice_cases.h"

#include <QCoreApplication>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr double leastGain = 1.1;

Run countedRunOf(const AdviceCase& example, Bench& bench, bool isFollowed) {
    RunRequest request = example.request(bench, isFollowed);
    request.wantsCounters = true;
    Run run = bench.run(request);
    if (!run.ok() || run.counters() == nullptr)
        qFatal("%s failed: %s", qPrintable(example.code),
               run.ok() ? qPrintable(run.countedLaunch->error().text()) : describe(run.diagnostics).constData());
    return run;
}

bool adviceHelps() {
    Bench bench("cuda:0");
    bool helps = true;
    for (const AdviceCase& example : adviceCases(2048)) {
        const Run before = countedRunOf(example, bench, false);
        Run after = countedRunOf(example, bench, true);
        verifyAgainst(before, "the first form", {}, after);
        const QList<Advice> given = adviceOn(before, bench);
        const bool isFirst = given.value(0).code == example.code && given.first().source.line == example.line();
        const bool isGone = std::ranges::count(adviceOn(after, bench), example.code, &Advice::code) == 0;
        const double gain = speedUp(after, before)->kernel;
        std::printf("%s on %s: %.1f µs, then %.1f µs, %.2f times as fast. First advice: %d. Gone after: %d. Same "
                    "results: %d.\n%s",
                    qPrintable(example.code), qPrintable(before.device->name), before.timing->kernel.median * 1e6,
                    after.timing->kernel.median * 1e6, gain, int{isFirst}, int{isGone}, int{after.ok()},
                    adviceText(given).constData());
        helps = helps && isFirst && isGone && after.ok() && gain >= leastGain;
    }
    return helps;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return warpdesk::test::adviceHelps() ? 0 : 1;
}

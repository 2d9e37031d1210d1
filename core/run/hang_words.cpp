#include "core/run/hang_words.h"

#include "core/arch/hardware_limits.h"
#include "core/base/format.h"
#include "core/run/place_words.h"

#include <algorithm>

namespace warpdesk {
namespace {

QString arrivalWords(const PhaseProgress& progress) {
    const QString all = counted(progress.expectedArrivals, "arrival");
    if (progress.missingArrivals == 0)
        return fill("has its %1", all);
    return progress.missingArrivals == progress.expectedArrivals
               ? fill("lacks its %1", all)
               : fill("lacks %1 of its %2", progress.missingArrivals, all);
}

QString progressWords(const PhaseProgress& progress) {
    const qint64 missing = progress.expectedBytes - progress.landedBytes;
    const QString arrivals = arrivalWords(progress);
    if (missing == 0)
        return progress.expectedBytes == 0 ? arrivals
                                           : fill("%1, and has its %2 bytes", arrivals, progress.expectedBytes);
    const char* joint = progress.missingArrivals == 0 ? "but" : "and";
    return missing > 0 ? fill("%1, %2 lacks %3 of its %4 bytes", arrivals, joint, missing, progress.expectedBytes)
                       : fill("%1, %2 got %3 bytes where it expects %4", arrivals, joint, progress.landedBytes,
                              progress.expectedBytes);
}

/// What follows "waits".
QString objectOfWait(const ThreadWait& wait) {
    using enum ThreadWait::Kind;
    switch (wait.kind) {
    case Loop: return "in a loop, and nothing that it reads changes";
    case Lanes: return "for other lanes of its warp";
    case Barrier:
        return fill("at barrier %1, which %2 of %3 have reached", wait.barrier, wait.present,
                    counted(wait.needed, "warp"));
    case Cluster:
        return fill("at the cluster's barrier, which %1 of %2 have reached", wait.present,
                    counted(wait.needed, "warp"));
    case Warpgroup: return fill("for a wgmma, which %1 of the warpgroup's 4 warps have reached", wait.present);
    case Registers:
        return fill("for %1 more registers for each thread, and the block's pool has %2", wait.needed, wait.present);
    case TensorMemory: return fill("for %1 columns of tensor memory, of which %2 are free", wait.needed, wait.present);
    case Phase: break;
    }
    return fill("for phase %1 (parity %2) of the mbarrier at %3, which %4", wait.progress.phase, wait.parity,
                placeWords(wait.progress.place), progressWords(wait.progress));
}

QString roleWords(int roles) {
    switch (roles & (ThreadWait::Loads | ThreadWait::Multiplies)) {
    case ThreadWait::Loads: return "producer";
    case ThreadWait::Multiplies: return "consumer";
    case 0: return roles != 0 ? "epilogue" : "";
    default: return "producer and consumer";
    }
}

/// "Warps 4 to 7 (consumer) wait here for …".
QString groupWords(const Finding& finding, const ThreadWait& wait, const QString& block) {
    const int first = wait.waiter.thread / threadsPerWarp;
    const QString role = roleWords(wait.roles);
    return fill("%1%2%3 %4 here %5.",
                wait.warps == 1 ? fill("Warp %1", first) : fill("Warps %1 to %2", first, first + wait.warps - 1),
                block.isEmpty() ? otherBlockWords(finding, wait.waiter.block) : block,
                role.isEmpty() ? role : fill(" (%1)", role), wait.warps == 1 ? "waits" : "wait", objectOfWait(wait));
}

QString doerWords(const Finding& finding, const Deed& deed) {
    return fill("thread %1%2", coordinateWords(deed.thread, finding.blockSize), otherBlockWords(finding, deed.block));
}

QString supplierWords(const Finding& finding, const PhaseProgress& progress, const LineNamer& lineOf) {
    QString words;
    if (progress.arrival.ptxLine > 0)
        words += fill(" Its last arrival came from %1, on %2.", doerWords(finding, progress.arrival),
                      lineOf(progress.arrival));
    if (progress.landing.ptxLine > 0)
        words += fill(" Its last bytes came from %1, on %2.", doerWords(finding, progress.landing),
                      lineOf(progress.landing));
    return words;
}

QList<FindingWords::Note> notesOnBarrier(const Finding& finding, const PhaseProgress& progress) {
    QList<FindingWords::Note> notes{{progress.initialization, fill("Here that mbarrier is initialised, for %1.",
                                                                   counted(progress.expectedArrivals, "arrival"))}};
    const bool arrivesWithBytes = progress.arrival.ptxLine == progress.expectation.ptxLine;
    notes.append({progress.expectation,
                  fill("Here %1 last %2told it how many bytes to expect.", doerWords(finding, progress.expectation),
                       arrivesWithBytes ? "arrived on it, and " : "")});
    if (!arrivesWithBytes)
        notes.append({progress.arrival, fill("Here %1 last arrived on it.", doerWords(finding, progress.arrival))});
    notes.append({progress.landing,
                  fill("Here %1 issued the last copy that ended on it.", doerWords(finding, progress.landing))});
    notes.removeIf([](const FindingWords::Note& note) { return note.deed.ptxLine == 0; });
    return notes;
}

QString remedyForPhase(const ThreadWait& wait) {
    const PhaseProgress& progress = wait.progress;
    if (progress.landedBytes != progress.expectedBytes)
        return "The bytes given to expect_tx must be those of all copies that end on the mbarrier in that phase. A box "
               "counts in full, also where it leaves its tensor.";
    if (wait.hasMissedPhase())
        return fill(
            "Phase %1 has ended, and the warp never saw that. Check the wait's parity: it starts at 0, and flips "
            "each time that the stages come round.",
            progress.phase - 1);
    if (progress.missingArrivals < progress.expectedArrivals)
        return "Check the count that the mbarrier is initialised with against the threads that arrive in each phase.";
    if (progress.phase == 0 && wait.roles == ThreadWait::Loads)
        return "Nothing has arrived on it yet. A stage is free at first, so a producer's first wait for it takes "
               "parity "
               "1. Otherwise check who should arrive.";
    return "Check that those who should arrive do so in each round, and that both sides make as many rounds.";
}

QString remedyForWait(const ThreadWait& wait) {
    using enum ThreadWait::Kind;
    switch (wait.kind) {
    case Loop:
        return "Check what should end the loop: a lock that is not released, a flag that is not set, a missing "
               "arrival, "
               "or a block that cannot start before this one ends.";
    case Lanes:
    case Barrier: return "Check that all threads that the barrier's count or the mask names come to it.";
    case Cluster: return "Every thread of the cluster that has not exited must arrive, the waiting ones too.";
    case Warpgroup: return "All four warps of a warpgroup must execute each wgmma.";
    case Registers: return "A warp can gain only what others give up. Lower this count, or that of the setmaxnreg.dec.";
    case TensorMemory: return "A block has 512 columns. Free some first, or allocate fewer.";
    case Phase: break;
    }
    return remedyForPhase(wait);
}

QString threadWaitWords(const ThreadWait& wait) {
    return wait.kind == ThreadWait::Kind::Loop ? "loops, and nothing that it reads changes"
                                               : "waits " + objectOfWait(wait);
}

} // namespace

FindingWords deadlockWords(const Finding& finding, const LineNamer& lineOf) {
    const ThreadWait first = finding.waits.value(0);
    if (std::ranges::none_of(finding.waits,
                             [](const ThreadWait& wait) { return wait.kind > ThreadWait::Kind::Barrier; }))
        return {fill("No thread can go on: here thread %1 %2.", threadWords(finding), threadWaitWords(first)),
                remedyForWait(first),
                fill("Here %1 %2.", otherThreadWords(finding), threadWaitWords(finding.waits.value(1)))};
    const QString block =
        finding.gridSize.volume() > 1 ? " of block " + coordinateWords(finding.block, finding.gridSize) : QString();
    FindingWords words{"No thread can go on. " + groupWords(finding, first, block) +
                           supplierWords(finding, first.progress, lineOf),
                       remedyForWait(first),
                       {},
                       true,
                       notesOnBarrier(finding, first.progress)};
    for (const ThreadWait& wait : finding.waits.mid(1))
        words.notes.append(
            {wait.waiter, groupWords(finding, wait, {}) + supplierWords(finding, wait.progress, lineOf)});
    return words;
}

FindingWords mbarrierCountWords(const Finding& finding) {
    const PhaseProgress progress = finding.waits.value(0).progress;
    FindingWords words{fill("Thread %1 takes a count of the mbarrier at %2 out of its range.", threadWords(finding),
                            placeWords(finding.memory)),
                       "Check the arrivals against the count that it was initialised with."};
    if (progress.missingArrivals < 0)
        words.message +=
            fill(" Phase %1 expects %2, and this makes %3.", progress.phase,
                 counted(progress.expectedArrivals, "arrival"), progress.expectedArrivals - progress.missingArrivals);
    if (progress.landedBytes != progress.expectedBytes)
        words.message += fill(" It has not ended, as it got %1 bytes where it expects %2.", progress.landedBytes,
                              progress.expectedBytes);
    words.notes = notesOnBarrier(finding, progress);
    return words;
}

} // namespace warpdesk

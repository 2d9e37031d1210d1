#include "core/run/unit_words.h"

#include "core/base/format.h"
#include "core/run/place_words.h"

namespace warpdesk {
namespace {

const char* nameOfUnit(Unit unit) {
    switch (unit) {
    case Unit::Thread: return "";
    case Unit::SmallCopy:
    case Unit::BarrierCopy: return "copy";
    case Unit::StoreSource:
    case Unit::StoreTarget: return "bulk store";
    case Unit::Warpgroup: return "wgmma";
    case Unit::TensorCore: return "tensor core work";
    case Unit::TensorLoad: return "tcgen05.ld";
    case Unit::TensorStore: break;
    }
    return "tcgen05.st";
}

/// "thread 3", or "the copy of thread 3".
QString actorWords(Unit unit, const QString& thread) {
    return unit == Unit::Thread ? thread : fill("the %1 of %2", nameOfUnit(unit), thread);
}

QString ownActorWords(const Finding& finding) {
    const QString words = actorWords(finding.unit, "thread " + threadWords(finding));
    return words.front().toUpper() + words.sliced(1);
}

const char* howToAwait(Unit unit) {
    switch (unit) {
    case Unit::Thread: return "";
    case Unit::SmallCopy: return "Wait on the copy's mbarrier. __syncthreads() does not wait for a copy.";
    case Unit::BarrierCopy:
        return "Wait on the copy's mbarrier, with the parity of that round, and let it expect the bytes of all its "
               "copies. __syncthreads() does not wait for a copy.";
    case Unit::StoreSource:
        return "Let the thread that issued the store commit it, and wait with cp.async.bulk.wait_group.read first.";
    case Unit::StoreTarget:
        return "Let the thread that issued the store commit it, and wait with cp.async.bulk.wait_group, without .read.";
    case Unit::Warpgroup:
        return "Release the stage only after the wgmma.wait_group that covers this product, and refill it only once "
               "all its consumers have released it.";
    case Unit::TensorCore: return "Follow it with tcgen05.commit, and wait on that mbarrier first.";
    case Unit::TensorLoad: return "Wait with tcgen05.wait::ld, and only then tell the other warp.";
    case Unit::TensorStore: break;
    }
    return "Wait with tcgen05.wait::st, and only then tell the other warp.";
}

/// Why nothing orders the two accesses, and what would.
std::pair<QString, QString> unitGapWords(const Finding& finding) {
    if (finding.gap == Finding::Gap::Blocks)
        return {"nothing that orders the two blocks", "Check the coordinates, or split the kernel in two."};
    if (Finding::isHarmlessInPractice(finding.gap))
        return {"only a relaxed arrival or flag between them",
                "This mostly works on a GPU. To be sure, release and acquire."};
    if (finding.otherUnit != Unit::Thread)
        return {fill("no wait for that %1", nameOfUnit(finding.otherUnit)), howToAwait(finding.otherUnit)};
    return {"no barrier in between",
            finding.kind == Finding::Kind::WriteAfterRead
                ? "Let each reader arrive on an mbarrier or a barrier when it is done, and wait for that first."
                : "Put a barrier between the two, that holds the writers and the thread that issues this."};
}

} // namespace

FindingWords unitRaceWords(const Finding& finding, const QString& otherLine) {
    const bool isOver = finding.otherUnit == Unit::Thread;
    const char* earlier = finding.kind == Finding::Kind::WriteAfterRead ? (isOver ? "read" : "reads")
                          : isOver                                      ? "wrote"
                                                                        : "writes";
    const QString other = actorWords(finding.otherUnit, otherThreadWords(finding));
    const auto [gap, remedy] = unitGapWords(finding);
    return {fill("%1 %2 %3, which %4 %5 on %6, with %7.", ownActorWords(finding),
                 finding.kind == Finding::Kind::ReadAfterWrite ? "reads" : "writes", placeWords(finding.memory), other,
                 earlier, otherLine, gap),
            remedy, fill("Here %1 %2 it.", other, earlier), true};
}

FindingWords missingFenceWords(const Finding& finding, const QString& otherLine) {
    const bool isOfMap = finding.numbers.value(0) != 0;
    return {fill("%1 %2 %3, which %4 wrote on %5, with no proxy fence in between.", ownActorWords(finding),
                 isOfMap           ? "uses the tensor map at"
                 : finding.isWrite ? "writes"
                                   : "reads",
                 placeWords(finding.memory), otherThreadWords(finding), otherLine),
            isOfMap
                ? "Put fence.proxy.tensormap::generic.acquire before its first use in each block."
                : fill("Copies and tensor cores reach memory by another path than threads do, and a barrier does not "
                       "order the two. Put fence.proxy.async%1 after the write, before the barrier.",
                       finding.memory.space == "shared" ? ".shared::cta" : ""),
            fill("Here %1 wrote it.", otherThreadWords(finding)), true};
}

FindingWords registerInFlightWords(const Finding& finding, const QString& otherLine) {
    return {fill("Thread %1 %2 of the wgmma on %3, which may still be in flight.", threadWords(finding),
                 finding.numbers.value(0) != 0 ? "overwrites a register that holds A" : "reads an accumulator",
                 otherLine),
            "Commit the product, and wait for its group with wgmma.wait_group first.", "Here it was issued.", true};
}

FindingWords lifetimeWords(const Finding& finding) {
    const QString use = fill("%1 uses %2", ownActorWords(finding), placeWords(finding.memory));
    if (finding.kind == Finding::Kind::BlockNotStarted)
        return {use + ", and that block may not have started yet.",
                "Synchronise the cluster before the first such use."};
    if (finding.otherBlock != finding.block)
        return {use + ", and that block may have exited by then.",
                "Keep each block until the others are done with its memory, as with a cluster barrier at the end."};
    return {use + ", and the block exits with no wait for that.", howToAwait(finding.unit)};
}

} // namespace warpdesk

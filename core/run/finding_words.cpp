#include "core/run/finding_words.h"

#include "core/base/diagnostic.h"
#include "core/run/hang_words.h"
#include "core/run/place_words.h"
#include "core/run/unit_words.h"

namespace warpdesk {
namespace {

using FindingKind = Finding::Kind;

QString boundWords(const VariablePlace& place) {
    if (place.isNull)
        return "by way of a null pointer";
    if (place.variable.isEmpty())
        return "which is in no buffer or variable";
    return place.elementBytes == 0 ? fill("but the size is %1", counted(place.size, "byte"))
                                   : fill("but %1 has size %2", variableWords(place), place.size);
}

FindingWords badAccessWords(const Finding& finding) {
    const VariablePlace& memory = finding.memory;
    const qint64 bytes = finding.numbers.value(0);
    const bool isOneElement = bytes == memory.elementBytes && memory.byteInElement == 0;
    const QString access = fill("Thread %1 %2 %3%4", threadWords(finding), finding.isWrite ? "writes" : "reads",
                                isOneElement ? QString() : counted(bytes, "byte") + " at ", placeWords(memory));
    if (finding.kind == FindingKind::Misaligned)
        return {fill("%1, which is not aligned to %2 bytes.", access, finding.numbers.value(1)),
                finding.unit > Unit::SmallCopy
                    ? "A bulk copy needs 16 bytes, a tensor map 64 and a box 128. Give the variable that alignment: "
                      "dynamic shared memory starts just after the static."
                    : "An access must be aligned to its size. Check the pointer's offset and its cast."};
    if (finding.kind == FindingKind::FreedMemory)
        return {access + ", which was freed.", "Free it only after the last launch that uses it."};
    if (finding.kind == FindingKind::HostMemory)
        return {access + ", which is the host's memory.",
                "Give the kernel memory from cudaMalloc or cudaMallocManaged."};
    if (finding.kind == FindingKind::ReadOnly)
        return {fill("%1, but a kernel cannot write %2 memory.", access, memory.space),
                "Write to a copy, or keep the value in global memory."};
    if (memory.index < -std::max(memory.size, qint64{1} << 27) && memory.index >= INT_MIN)
        return {fill("%1, %2. That looks like an index that overflowed 32 bits.", access, boundWords(memory)),
                "Compute the index as size_t or long long."};
    return {fill("%1, %2.", access, boundWords(memory)),
            finding.unit > Unit::SmallCopy
                ? "Check the copy's size and address, or the tensor map's extents, strides and box."
                : "Check the index against the size, and the launch's sizes against the kernel's."};
}

FindingWords unwrittenWords(const Finding& finding) {
    using enum Finding::Use;
    const char* use = finding.use == Branch    ? "decides a branch"
                      : finding.use == Address ? "decides an address"
                      : finding.use == Print   ? "is printed"
                                               : "reaches global memory";
    const QString atUse = fill("Here the unwritten value %1.", use);
    if (finding.kind == FindingKind::AbsentLane)
        return {fill("Thread %1 reads lane %2, which takes no part in this shuffle. The value %3.",
                     threadWords(finding), finding.numbers.value(0), use),
                "Let that lane take part, or do not use what is read from it.", atUse};
    return {fill("Thread %1 reads %2, which nothing has written. The value %3.", threadWords(finding),
                 placeWords(finding.memory), use),
            finding.memory.space == "tensor" ? "Let the first product not accumulate, or store zeros first."
            : finding.memory.space == "shared"
                ? "Write it first. If another thread or an asynchronous copy does, wait for that."
            : finding.memory.space == "global" ? "Fill it first, with a copy, cudaMemset or an earlier kernel."
                                               : "Give the variable a value first.",
            atUse};
}

/// Why nothing orders the two accesses, and what would.
std::pair<QString, QString> gapWords(const Finding& finding, const RacePlaces& places) {
    using enum Finding::Gap;
    const char* const atomic = "If threads update it together, use an atomic, such as atomicAdd.";
    switch (finding.gap) {
    case Barrier:
    case Completion: break;
    case Blocks:
        return {"nothing that orders the two blocks",
                places.areOneLine
                    ? QString(atomic)
                    : fill("__syncthreads() holds only one block. Write to another buffer than the one that "
                           "is read, or split the kernel in two. %1",
                           atomic)};
    case Scope:
        return {"an atomic whose scope is only its own block",
                "Give both the device's scope, as atomicAdd has and atomicAdd_block has not."};
    case WritersFence:
        return {
            "no barrier or fence in between",
            fill(
                "An atomic or a flag orders nothing by itself. Put __threadfence() after the earlier access and before "
                "the flag is set, and again after the flag is read.%1",
                finding.block == finding.otherBlock ? " Or put __syncthreads() " + places.between + '.'
                : places.areOneLine                 ? QString(" ") + atomic
                                                    : QString())};
    case Cluster:
        return {"no barrier of the cluster in between",
                fill("__syncthreads() holds only one block. Put cluster.sync() %1.", places.between)};
    case RelaxedArrival:
        return {"only a relaxed arrival or flag between them",
                "This mostly works on a GPU. To be sure, arrive without .relaxed, or put a fence before it."};
    case ReadersFence:
        return {"a fence before the flag but none after it",
                "This mostly works on a GPU. To be sure, add __threadfence() after reading the flag."};
    case BothFences:
        return {"only a flag and volatile between them", "This mostly works on a GPU. To be sure, put __threadfence() "
                                                         "before setting the flag and after reading it."};
    }
    if (finding.kind == FindingKind::WriteAfterWrite)
        return {"no barrier in between",
                "Let one thread write it, use an atomic, or put a barrier between the writes."};
    QString remedy = fill("Put __syncthreads() %1.", places.between);
    if (places.areOneLine)
        remedy += QString(" ") + atomic;
    if (finding.isWithinWarp)
        remedy +=
            " The lanes of a warp need not run in step. In this launch only those race here, so if a barrier is the "
            "cure, __syncwarp() will do.";
    return {"no barrier in between", remedy};
}

FindingWords raceWords(const Finding& finding, const QString& otherLine, const RacePlaces& places) {
    if (finding.unit != Unit::Thread || finding.otherUnit != Unit::Thread)
        return unitRaceWords(finding, otherLine);
    const bool isSameValue = finding.kind == FindingKind::SameValueWrites;
    const char* earlier = finding.kind == FindingKind::WriteAfterRead ? "read" : "wrote";
    const auto [gap, remedy] = gapWords(finding, places);
    FindingWords words{fill("Thread %1 %2 %3, which %4 %5 on %6, with %7%8.", threadWords(finding),
                            finding.kind == FindingKind::ReadAfterWrite ? "reads" : "writes",
                            placeWords(finding.memory), otherThreadWords(finding), earlier, otherLine,
                            isSameValue ? "the same value and " : "", gap),
                       remedy, fill("Here %1 %2 it.", otherThreadWords(finding), earlier), true};
    if (finding.isInTileCollective) {
        words.message += " Both accesses belong to NVIDIA's cooperative_groups.h, which reuses a tile's memory from "
                         "one collective to the next.";
        words.hint = "The race is the header's, not the kernel's. To be rid of it, call the tile's sync() between its "
                     "collectives.";
    } else if (isSameValue) {
        words.hint = "The result is the same either way. To be rid of the race, let one thread write.";
    }
    return words;
}

FindingWords divergentBarrierWords(const Finding& finding) {
    const bool isSkipped = finding.kind == FindingKind::SkippedBarrier;
    const QString other = otherThreadWords(finding);
    return {fill(isSkipped ? "Thread %1 reaches this barrier, but %2 goes around it."
                           : "Thread %1 reaches this barrier while %2 is at another.",
                 threadWords(finding), other),
            "All threads of a block must reach the same __syncthreads(). Move it out of the condition.",
            fill(isSkipped ? "Here %1 goes on without it." : "Here is %1.", other)};
}

FindingWords wordsOfKind(const Finding& finding, const QString& otherLine, const RacePlaces& places,
                         const LineNamer& lineOf) {
    using enum Finding::Kind;
    const qint64 first = finding.numbers.value(0);
    const qint64 second = finding.numbers.value(1);
    const auto threadDoes = [&](const QString& what, const QString& hint = {}) {
        return FindingWords{fill("Thread %1 %2.", threadWords(finding), what), hint};
    };
    switch (finding.kind) {
    case Stated: break;
    case OutOfBounds:
    case ReadOnly:
    case FreedMemory:
    case HostMemory:
    case Misaligned: return badAccessWords(finding);
    case UnwrittenRead:
    case AbsentLane: return unwrittenWords(finding);
    case ReadAfterWrite:
    case WriteAfterRead:
    case WriteAfterWrite:
    case SameValueWrites: return raceWords(finding, otherLine, places);
    case DifferentBarriers:
    case SkippedBarrier: return divergentBarrierWords(finding);
    case Deadlock: return deadlockWords(finding, lineOf);
    case MbarrierCount: return mbarrierCountWords(finding);
    case MissingFence: return missingFenceWords(finding, otherLine);
    case RegisterInFlight: return registerInFlightWords(finding, otherLine);
    case ExitWhileInUse:
    case BlockNotStarted: return lifetimeWords(finding);
    case Misuse: return threadDoes(finding.message, finding.hint);
    case NoSuchBlock:
        return threadDoes(fill("addresses the block of rank %1, in a cluster of %2", first, counted(second, "block")),
                          "Check the rank or the mask against the launch's cluster.");
    case MatrixOutside:
        return threadDoes(fill("gives a matrix that starts at %1 and reaches %2 bytes from there, %3",
                               placeWords(finding.memory), finding.numbers.value(2), boundWords(finding.memory)),
                          fill("The descriptor's leading offset is %1 bytes and its stride %2. It holds these and the "
                               "shared address in units of 16 bytes.",
                               first, second));
    case DifferentProducts:
        return {fill("Thread %1 issues this wgmma while %2, of the same warpgroup, issues one of another form.",
                     threadWords(finding), otherThreadWords(finding)),
                "All four warps of a warpgroup must execute the same wgmma.", "Here is the other."};
    case MisalignedMatrix:
        return threadDoes(
            fill("moves a matrix that has a stride of %1 bytes and starts at %2", first, placeWords(finding.memory)),
            fill("Each row or column of this fragment must start at a multiple of %1 bytes.", second));
    case MaskWithoutLane:
        return threadDoes(fill("gives the mask %1, which leaves out its own lane, %2", hexadecimalWords(first), second),
                          "The mask must name each lane that executes the instruction.");
    case BadBarrier:
        return threadDoes(fill("names barrier %1, for %2 threads", first, second),
                          "Barriers go from 0 to 15, and their counts are multiples of 32.");
    case WarpAtTwoBarriers:
        return threadDoes(fill("waits at barrier %1, while other lanes of its warp wait at barrier %2", first, second),
                          "A warp reaches a barrier as a whole.");
    case PartialWarp:
        return threadDoes(fill("executes this with %1 of its warp's 32 lanes, and it needs them all", first),
                          "Make its condition the same for a whole warp, and the block a multiple of 32 threads.");
    case UnwrittenMbarrier:
        return threadDoes(fill("uses the mbarrier at %1, which is not initialised", placeWords(finding.memory)),
                          "Initialise it in one thread, and put __syncthreads() after that.");
    case MbarrierNotShared: return threadDoes("uses an mbarrier that is not in shared memory");
    case CallsTooDeep:
        return threadDoes(fill("is %1 calls deep, and the stack overflows", first), "Check that the recursion ends.");
    case StackTooLarge:
        return threadDoes(fill("needs more than its %1 of local memory, and the stack overflows", byteSize(first)),
                          "Use smaller local arrays, and check that any recursion ends.");
    case BadStackPointer: return threadDoes("restores a stack pointer that stacksave did not give");
    case BranchIndex: return threadDoes(fill("branches to entry %1 of a list of %2", first, second));
    case NoFunction:
        return threadDoes(fill("calls address %1, where the module has no function", hexadecimalWords(first)),
                          "Check the function pointer, or the object whose virtual function this is.");
    case WrongSignature:
        return threadDoes(fill("calls %1 with arguments or a result of other sizes than it has", finding.subject));
    case PrintFormat:
        return threadDoes(fill("prints with %1, which a GPU prints as it stands, and so shifts the arguments after it",
                               finding.subject),
                          "Use %llu or %lld, and cast the value.");
    case SharedArraysAlias:
        return {
            fill("Thread %1 writes over %2 before anything has read it. %3 are one array, as every extern __shared__ "
                 "array starts at the same address.",
                 threadWords(finding), placeWords(finding.memory), finding.subject),
            "Declare one, and let the others be pointers into it.", "Here it was written before."};
    case UnwrittenOutput:
        return {fill("The kernel never writes %1 of the %2 elements of %3. The first is %4.",
                     (first + finding.memory.elementBytes - 1) / finding.memory.elementBytes, finding.memory.size,
                     variableWords(finding.memory), placeWords(finding.memory)),
                "Check that the launch covers the whole buffer. If it need not, fill the buffer with zeros."};
    case Trap: return threadDoes("traps");
    case Assertion: return {fill("In thread %1, the assertion `%2` fails.", threadWords(finding), finding.subject)};
    }
    return {finding.message, finding.hint};
}

} // namespace

FindingWords wordsFor(const Finding& finding, const QString& otherLine, const RacePlaces& places,
                      const LineNamer& lineOf) {
    const LineNamer inPtx = [](const Deed& deed) { return fill("PTX line %1", deed.ptxLine); };
    FindingWords words = wordsOfKind(finding, otherLine.isEmpty() ? inPtx({finding.otherPtxLine}) : otherLine, places,
                                     lineOf ? lineOf : inPtx);
    if (finding.memory.isElementGuessed)
        words.hint += fill(" The index counts elements of %1, going by the access.",
                           counted(finding.memory.elementBytes, "byte"));
    return words;
}

QString briefWordsFor(const Finding& finding, const QString& otherLine) {
    using enum Finding::Kind;
    const VariablePlace& memory = finding.memory;
    const QString place = placeWords(memory).remove('`');
    const char* access = finding.isWrite ? "writes" : "reads";
    switch (finding.kind) {
    case OutOfBounds:
        return memory.isNull               ? fill("Out of bounds: %1 through a null pointer", access)
               : memory.variable.isEmpty() ? fill("Out of bounds: %1 %2", access, place)
                                           : fill("Out of bounds: %1 %2, size %3", access, place, memory.size);
    case Misaligned: return fill("Misaligned: %1 %2 at %3", access, counted(finding.numbers.value(0), "byte"), place);
    case FreedMemory: return fill("Use after free: %1 %2", access, place);
    case HostMemory: return fill("Host pointer: the kernel %1 the host's memory", access);
    case UnwrittenRead: return "Uninitialised read of " + place;
    case ReadAfterWrite: return fill("Data race: reads %1, written on %2", place, otherLine);
    case WriteAfterRead: return fill("Data race: writes %1, read on %2", place, otherLine);
    case WriteAfterWrite:
    case SameValueWrites: return fill("Data race: writes %1, also written on %2", place, otherLine);
    case DifferentBarriers:
    case SkippedBarrier: return "Not all threads reach this barrier";
    case MissingFence: return fill("No proxy fence after the write on %1", otherLine);
    case RegisterInFlight: return fill("The wgmma on %1 is still in flight", otherLine);
    case ExitWhileInUse: return "The block may exit before this is done";
    case Deadlock: return "Deadlock: no thread can go on";
    default: return Diagnostic{.message = wordsFor(finding, otherLine).message}.headline().remove('`');
    }
}

} // namespace warpdesk

#pragma once

#include "core/base/dim3.h"

#include <QList>

#include <array>
#include <optional>

namespace warpdesk {

/// The x, y and z of the thread or block with that number.
[[nodiscard]] inline std::array<qint64, 3> coordinatesOf(qint64 number, const Dim3& size) {
    return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

/// An address, in terms of the buffer or variable that it is in or was probably meant for.
struct VariablePlace {
    QString space; ///< "global", "shared" and so on.
    qint64 address = 0;
    bool isNull = false;           ///< It is a small offset from a null pointer.
    QString variable;              ///< Empty where none is near.
    bool isIdentifier = false;     ///< Otherwise `variable` is a description, such as "the dynamic shared memory".
    int elementBytes = 0;          ///< With 0, `index` and `size` count bytes.
    bool isElementGuessed = false; ///< From the width of the access.
    qint64 index = 0;
    int byteInElement = 0;
    qint64 size = 0;
    std::optional<int> rank; ///< In the cluster, of another block whose shared or tensor memory this is.
    WD_FIELDS(space, address, isNull, variable, isIdentifier, elementBytes, isElementGuessed, index, byteInElement,
              size, rank)
};

/// What makes an access. All but a thread itself work beside the threads, until one of those waits for them.
enum class Unit : quint8 {
    Thread,
    SmallCopy,   ///< `cp.async`.
    StoreSource, ///< A bulk copy to global memory, as it reads.
    StoreTarget, ///< The same, as it writes.
    Warpgroup,   ///< `wgmma`.
    TensorCore,  ///< `tcgen05.mma` and `tcgen05.cp`.
    TensorLoad,
    TensorStore,
    BarrierCopy ///< A copy that ends on an mbarrier.
};

/// Who did something, and where.
struct Deed {
    int ptxLine = 0; ///< 0 if no one did.
    int callPtxLine = 0;
    int thread = 0;
    qint64 block = 0;
    WD_FIELDS(ptxLine, callPtxLine, thread, block)
};

/// How far an mbarrier has come.
struct PhaseProgress {
    VariablePlace place;
    qint64 phase = 0; ///< The open one, from 0.
    qint64 expectedArrivals = 0;
    qint64 missingArrivals = 0;
    qint64 expectedBytes = 0;
    qint64 landedBytes = 0;
    Deed initialization;
    // The last of each, in any phase.
    Deed arrival;
    Deed expectation;
    Deed landing;
    WD_FIELDS(place, phase, expectedArrivals, missingArrivals, expectedBytes, landedBytes, initialization, arrival,
              expectation, landing)
};

/// What a thread in a deadlock waits for, and with it the following warps that do the same.
struct ThreadWait {
    enum class Kind : quint8 { Loop, Lanes, Barrier, Cluster, Warpgroup, Registers, TensorMemory, Phase };
    /// What the warp's code has other units do.
    enum Role : quint8 { Loads = 1, Multiplies = 2, Stores = 4 };

    Kind kind = Kind::Loop;
    int barrier = 0;
    int present = 0; ///< Warps that have come, or free registers or columns.
    int needed = 0;
    Deed waiter;
    int warps = 1;
    int roles = 0;
    // For a phase.
    int parity = 0;
    qint64 seenPhases = 0; ///< How many the barrier had completed when the warp last got past it.
    PhaseProgress progress;
    WD_FIELDS(kind, barrier, present, needed, waiter, warps, roles, parity, seenPhases, progress)

    /// The phase that it waits for has ended, and so has the next.
    [[nodiscard]] bool hasMissedPhase() const { return kind == Kind::Phase && progress.phase > seenPhases; }
};

/// What a device found at one site, the first time that it did. `wordsFor` in core/run puts it into words.
struct Finding {
    /// The comments say what `numbers` and `subject` hold.
    enum class Kind : quint8 {
        Stated,      ///< `message` and `hint` say it all.
        OutOfBounds, ///< The bytes accessed.
        ReadOnly,
        Misaligned,       ///< The bytes accessed, and their alignment.
        MisalignedMatrix, ///< The stride in bytes, and its alignment.
        UnwrittenRead,
        AbsentLane, ///< The lane that a shuffle reads.
        ReadAfterWrite,
        WriteAfterRead,
        WriteAfterWrite,
        SameValueWrites,
        DifferentBarriers,
        DifferentProducts,
        SkippedBarrier,
        MaskWithoutLane,   ///< The mask, and the lane.
        BadBarrier,        ///< Its number, and its count of threads.
        WarpAtTwoBarriers, ///< Their numbers.
        PartialWarp,       ///< How many lanes take part.
        Deadlock,
        UnwrittenMbarrier,
        MbarrierCount,
        MbarrierNotShared,
        CallsTooDeep,  ///< The depth.
        StackTooLarge, ///< The limit in bytes.
        BadStackPointer,
        BranchIndex,    ///< The index, and the number of targets.
        NoFunction,     ///< The address.
        WrongSignature, ///< The function's name.
        Trap,
        Assertion, ///< Its condition.
        // Accesses out of bounds, of which a program's allocations tell more.
        FreedMemory,
        HostMemory,
        PrintFormat,       ///< The conversion.
        SharedArraysAlias, ///< Their names.
        UnwrittenOutput,   ///< How many bytes.
        Misuse,            ///< `message` says what the thread does, and `hint` what it should.
        NoSuchBlock,       ///< The rank, and the blocks of the cluster.
        MatrixOutside,     ///< The descriptor's two offsets, and how far from its start an access goes.
        MissingFence,      ///< 1 if it is the fence of tensor maps.
        RegisterInFlight,  ///< 1 if it holds a factor.
        ExitWhileInUse,
        BlockNotStarted
    };
    /// What is missing between the two accesses of a race.
    enum class Gap : quint8 {
        Barrier,
        Blocks,       ///< Nothing orders two blocks.
        Cluster,      ///< Nor two of one cluster, in shared memory.
        Scope,        ///< Both are atomic, one of them only within its block.
        WritersFence, ///< The block has read a flag or an atomic, which released nothing.
        Completion,   ///< No one has waited for the unit that made the earlier access.
        // These are races by the memory model alone.
        ReadersFence,
        RelaxedArrival,
        BothFences ///< Volatile data goes with a flag.
    };
    [[nodiscard]] static bool isHarmlessInPractice(Gap gap) { return gap >= Gap::ReadersFence; }
    /// Where an unwritten value came to matter.
    enum class Use : quint8 { Branch, Address, GlobalMemory, Print };

    QString code; ///< "out-of-bounds", "data-race" and the rest of the command line's codes.
    bool isWarning = false;
    QString message;
    QString hint;
    int ptxLine = 0;
    /// The other thread's place, the use of an unwritten value, or else the kernel's call that led here; 0 for none.
    int otherPtxLine = 0;
    qint64 count = 1;

    Kind kind = Kind::Stated;
    // Threads and blocks go by their numbers, which `coordinatesOf` takes.
    int thread = 0;
    int otherThread = 0;
    qint64 block = 0;
    qint64 otherBlock = 0;
    Dim3 blockSize;
    Dim3 gridSize;
    VariablePlace memory;
    bool isWrite = false; ///< For a bad access.
    Use use = Use::Branch;
    Gap gap = Gap::Barrier;
    QList<int> callPtxLines;   ///< For each access of a race, the kernel's own instruction that it is, or is under.
    bool isOtherFirst = true;  ///< On the way through the code that joins the two accesses with no barrier.
    bool isWithinWarp = false; ///< Each time, the two threads of the race were of one warp.
    bool isInTileCollective = false; ///< The race lies in NVIDIA's cooperative groups.
    Unit unit = Unit::Thread;
    Unit otherUnit = Unit::Thread;
    QList<ThreadWait> waits; ///< Of a deadlock. The likeliest cause is the first.
    QList<qint64> numbers;
    QString subject;
    WD_FIELDS(code, isWarning, message, hint, ptxLine, otherPtxLine, count, kind, thread, otherThread, block,
              otherBlock, blockSize, gridSize, memory, isWrite, use, gap, callPtxLines, isOtherFirst, isWithinWarp,
              isInTileCollective, unit, otherUnit, waits, numbers, subject)
};

/// What the emulator could not check in a run.
enum class CheckLimit : quint8 { ManyReaders, SharedHistory, GlobalHistory, JoinedLocals };

} // namespace warpdesk

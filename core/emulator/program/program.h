#pragma once

#include "core/emulator/program/data_type.h"
#include "core/emulator/program/lanes.h"
#include "core/emulator/program/regions.h"
#include "core/launch/protocol/finding.h"

#include <functional>
#include <memory>
#include <unordered_map>

/// A kernel and all that it can call, decoded. It serves any number of launches.
namespace warpdesk::emulator {

class Warp;
struct Meeting;

enum class Bank : quint8 {
    Register, ///< Of the current call.
    Constant,
    Thread, ///< %tid.x, y and z, then %warpid.
    Block   ///< By `BlockRegister`.
};

/// The special registers that are the same for all threads of a block. Those that are 3 apart have an x, a y and a z.
struct BlockRegister {
    enum : quint8 {
        Index = 0,
        Size = 3,
        GridSize = 6,
        ClusterIndex = 9,
        ClusterCount = 12,
        IndexInCluster = 15,
        ClusterSize = 18,
        Rank = 21,
        Ranks,
        HasExplicitCluster,
        SharedBase, ///< What the block's rank adds to the address of a shared variable.
        DynamicSharedBytes,
        GridBarrierHigh,
        GridBarrierLow,
        Count
    };
};

/// By default, the constant 0.
struct Operand {
    int index = 0;
    Bank bank = Bank::Constant;
    quint8 bits = 64; ///< 1 for a predicate.

    [[nodiscard]] bool isRegister() const { return bank == Bank::Register; }
};
using Operands = std::vector<Operand>;

/// "[base+offset]".
struct Address {
    Operand base;
    quint64 offset = 0;
    quint64 mask = ~quint64{0}; ///< The sum wraps at the width of an address.
    Space space = Space::Generic;
    bool isInFrame = false; ///< Counts from the start of the current call's local memory.
};

/// What makes an instruction wait for other lanes of its warp.
struct Rendezvous {
    std::size_t kind = 0;           ///< Lanes meet at instructions of one kind, which need not be one instruction.
    std::optional<Operand> members; ///< Empty: the whole warp.
    std::function<void(Warp&, const Meeting&)> complete;
};

/// Which bits of an operation's result depend on a bit of a source.
enum class Spread : quint8 {
    Whole, ///< All of them may.
    Bits   ///< Those that change when it does.
};

/// How an access or a fence takes part in PTX's memory model.
struct MemoryOrder {
    enum class Strength : quint8 { Plain, Volatile, Atomic };
    /// The system is no wider than the device.
    enum class Scope : quint8 { Block, Cluster, Device };

    Strength strength = Strength::Plain;
    Scope scope = Scope::Device;
    bool acquires = false;
    bool releases = false;
    bool mayBeGlobal = false;

    bool operator==(const MemoryOrder&) const = default;
};

/// The paths by which units reach memory apart from a thread's own, each of which has a fence.
enum class Proxy : quint8 { AsyncShared, AsyncGlobal, TensorMap };
constexpr std::size_t proxyCount = 3;

struct Instruction {
    /// Called with the lanes that pass the guard, if any do.
    using Action = std::function<void(Warp&, const Instruction&, LaneMask)>;
    enum class Role : quint8 { Other, Operation, Load, Atomic, CompareAndSwap };
    using Strength = MemoryOrder::Strength;

    /// Most instructions are an operation with one result and up to three values. A warp that has not diverged runs
    /// those from this copy of their parts, and saves the call of the action.
    struct Shortcut {
        Operation::Compute compute = nullptr; ///< Null for any other instruction.
        Operand result;
        std::array<Operand, 3> values;
    };

    Action action;
    Shortcut shortcut;
    Operands results;
    Operands values;  ///< These are passed on to the results, or to memory.
    Operands sources; ///< These decide what happens: an address, a target, a mask.
    std::vector<int> targets;
    std::shared_ptr<const Rendezvous> rendezvous;
    std::shared_ptr<const Operation> operation; ///< What makes the results of the values, if nothing else does.
    Spread spread = Spread::Whole;
    DataType element; ///< Of what a load, a store or an atomic moves.
    Role role = Role::Other;
    Unit unit = Unit::Thread; ///< What it hands its work to.
    bool onlyMoves = false;   ///< It copies, packs or unpacks registers, for which ptxas mostly needs no instruction.
    MemoryOrder order;
    bool observes = false;   ///< It is not plain, and what it reads is used, so it may tell of another thread.
    quint8 sharedArrays = 0; ///< A bit for each array of dynamic shared memory that its address is known to come from.
    bool isBlockBarrier = false;
    bool fallsThrough = true; ///< For the lanes that pass the guard.
    bool isCounted = false;   ///< One of the instructions that a line of PTX becomes stands for it in the profile.
    bool guardIsNegated = false;
    std::optional<Operand> guard;
    int line = 0;

    [[nodiscard]] bool reachesNext() const { return fallsThrough || guard.has_value(); }
};

/// A function's results and then its parameters lie at the start of its frame, so that their sizes say where.
using Signature = std::vector<quint32>;
[[nodiscard]] constexpr quint32 slotBytes(quint32 parameterBytes) {
    return static_cast<quint32>(alignedUp(parameterBytes + 1, 32));
}

struct Routine {
    QString name;
    int entry = -1; ///< -1 for a function that has no body, or cannot run.
    int registers = 0;
    int declaredRegisters = 0; ///< Without those that decoding adds.
    quint32 frameBytes = 0;
    quint32 localBytes = 0; ///< What its local variables take of the frame.
    Signature signature;    ///< Without an unsized last parameter.
    /// Where the frame takes the address of the caller's argument for such a parameter.
    std::optional<quint32> unsizedSlot;
    Regions variables;        ///< From the start of the frame.
    std::vector<int> callees; ///< The routines that it calls by name.
    QList<Finding> refusals;  ///< Why it cannot run.
};

/// As the PTX has them, over all functions that a kernel can reach.
constexpr int maxInstructions = 2'000'000;
/// Declared ones, over all calls that a thread is in.
constexpr int maxLiveRegisters = 1 << 18;

/// A kernel that another one may launch.
struct LaunchableKernel {
    struct Parameter {
        quint64 offset = 0;
        quint64 bytes = 0;
    };

    QString symbol;
    std::vector<Parameter> parameters;
};

struct Program {
    int addressBits = 64;
    Regions parameters; ///< The kernel's, in order. A launch gives them their names and values.
    Regions shared;
    quint64 staticSharedBytes = 0;
    quint64 staticSharedRoom = 0;     ///< What a block must hold for the variables, padding included.
    quint64 dynamicSharedAddress = 0; ///< The base of the region that a launch gives its size; 0 for none.
    QStringList dynamicSharedNames;
    std::vector<Instruction> code;
    std::vector<Routine> routines; ///< The kernel is the first.
    std::unordered_map<quint64, int> routineByAddress;
    std::unordered_map<quint64, LaunchableKernel> kernelByAddress;
    std::vector<Lanes> constants;
    Region reservedShared; ///< Counts as written: cooperative groups clear only the bits of it that they use.
    quint32 frameAlignment = 32;
    bool releases = false;        ///< Whether any instruction does, a fence included.
    bool hasFlags = false;        ///< Whether any instruction waits on a flag or uses what an atomic returns.
    bool hasPartialSync = false;  ///< Threads may synchronise other than as whole warps and blocks.
    bool dependsOnTiming = false; ///< What a block does may depend on others, even without a race.
    bool hasJoinedLocals = false; ///< Nothing tells one local array from the next.
    /// It has instructions to which shared addresses mean something. Those then have their block's rank, fit a matrix
    /// descriptor, and are aligned just as on a GPU.
    bool hasTrueSharedAddresses = false;
    bool usesTensorMemory = false;
    bool hasRegistersInFlight = false;
    bool hasRelaxedArrivals = false;
    bool tradesRegisters = false;
    /// For each thread, where ptxas heeds `setmaxnreg`; else 0.
    int entryRegisters = 0;
    bool isDebugBuild = false;
    bool isFromTriton = false;
    bool callsByPointer = false;
    bool usesGridBarrier = false;
    bool usesHeap = false;
    std::optional<Finding> textureUse; ///< Why it cannot run without a program around it.
    QList<Finding> refusals;           ///< Why the kernel cannot run.
};

} // namespace warpdesk::emulator

#pragma once

#include "core/launch/data/array.h"
#include "core/launch/protocol/launch_call.h"

/// Debugging a launch on the emulator. The run is the same each time, so a place in it is a value, and each call says
/// where it starts from. Blocks and threads go by their numbers, which `coordinatesOf` takes.
namespace warpdesk {

/// Just before one warp executes one instruction. In a round, each running warp has a turn.
struct RunMoment {
    qint64 round = 0;
    int slot = 0;    ///< The block's place in that round.
    qint64 step = 0; ///< Of that block in that round.
    WD_FIELDS(round, slot, step)

    [[nodiscard]] RunMoment next() const { return {round, slot, step + 1}; }
    auto operator<=>(const RunMoment&) const = default;
};

/// A moment, and the thread that is looked at.
struct DebugPlace {
    RunMoment moment;
    qint64 block = 0;
    int thread = 0;
    WD_FIELDS(moment, block, thread)

    bool operator==(const DebugPlace&) const = default;
};

/// A line of a source, or without a file one of the PTX that is run.
struct CodeLine {
    QString file;
    int line = 0;
    WD_FIELDS(file, line)

    bool operator==(const CodeLine&) const = default;
};

struct Breakpoint {
    CodeLine at;
    QString condition; ///< An expression, which may be empty.
    WD_FIELDS(at, condition)

    bool operator==(const Breakpoint&) const = default;
};

/// A buffer, or a variable in global, constant or shared memory.
struct DebugArray {
    QString name;
    ElementType type = ElementType::U8;
    QList<qint64> shape;
    bool isShared = false;
    WD_FIELDS(name, type, shape, isShared)

    /// "tile[3][5]", for an index that counts all elements.
    [[nodiscard]] QString nameOf(qint64 index) const;
    bool operator==(const DebugArray&) const = default;
};

struct DebugElement {
    QString array;
    qint64 index = 0;
    qint64 block = 0; ///< Whose it is, in shared memory.
    WD_FIELDS(array, index, block)

    bool operator==(const DebugElement&) const = default;
};

/// One thread's read or write of an element.
struct ElementAccess {
    DebugPlace place;
    CodeLine at;
    DebugElement element;
    bool isWrite = false;
    QString value; ///< That it read, or left there.
    WD_FIELDS(place, at, element, isWrite, value)

    bool operator==(const ElementAccess&) const = default;
};

enum class Motion : quint8 {
    Stay,
    // These go either way.
    Instruction,
    Into,
    Over,
    Out,
    ToBarrier,
    Continue, ///< To a breakpoint or a write of a watched element, or else to that end of the run.
    // These go one way. The comments name what they take of a DebugMove.
    ToVisit,   ///< The `visit`th time that the thread begins `line`, or the last if there are fewer, or its first line.
    ToFinding, ///< The finding with the code `text` on `line`; with `isBackward`, at its other thread.
    ToSource,  ///< Back to what made the value of the expression `text`.
    ToLastWrite, ///< Of the one `watched` element.
    ToPause      ///< Where the last call was given up.
};

struct DebugMove {
    Motion motion = Motion::Stay;
    bool isBackward = false;
    bool isOfBlock = false; ///< A step ends where the block's last warp has made it too.
    QList<Breakpoint> breakpoints;
    QList<DebugElement> watched;
    CodeLine line;
    qint64 visit = 1;
    QString text;
    WD_FIELDS(motion, isBackward, isOfBlock, breakpoints, watched, line, visit, text)
};

/// What to tell of a stop.
struct DebugView {
    std::optional<int> frame; ///< By default, the innermost in the user's files.
    QStringList watches;
    QStringList expanded;          ///< The expressions whose members are wanted.
    QString array;                 ///< By default, the last that the line accesses.
    std::optional<qint64> element; ///< Of a large array, the part around this is sent. By default, what is accessed.
    WD_FIELDS(frame, watches, expanded, array, element)
};

struct DebugFrame {
    QString function;
    CodeLine at;
    bool isOwn = false; ///< In one of the user's files.
    WD_FIELDS(function, at, isOwn)

    bool operator==(const DebugFrame&) const = default;
};

struct VariableRow {
    QString expression;
    QString name;
    QString type;
    int depth = 0;
    int line = 0; ///< Of its declaration; 0 for a watch or a member.
    bool isWatch = false;
    bool hasMembers = false;
    QStringList values; ///< By lane. Empty for one that does not have it.
    WD_FIELDS(expression, name, type, depth, line, isWatch, hasMembers, values)

    bool operator==(const VariableRow&) const = default;
};

/// Lanes of a warp that are at one place. Those that have exited are in no group.
struct LaneGroup {
    int warp = 0;
    quint32 lanes = 0;
    CodeLine at;
    QString wait; ///< "at barrier 0"; empty if they can go on.
    WD_FIELDS(warp, lanes, at, wait)

    bool operator==(const LaneGroup&) const = default;
};

struct DebugStop {
    DebugPlace place;
    QString remark; ///< Why it is here, or why it has not moved.
    bool isAtEnd = false;
    Dim3 grid;
    Dim3 block;
    int ptxLine = 0;
    QList<DebugFrame> frames; ///< The innermost first. None where the thread does not run.
    int frame = 0;
    quint32 activeLanes = 0; ///< Those that are with the thread.
    QList<VariableRow> variables;
    QList<LaneGroup> groups;
    QList<DebugArray> arrays;
    QList<ElementAccess> accesses; ///< Of the warp, on its current line.
    QString array;
    qint64 firstElement = 0;
    QByteArray elements;
    WD_FIELDS(place, remark, isAtEnd, grid, block, ptxLine, frames, frame, activeLanes, variables, groups, arrays,
              accesses, array, firstElement, elements)

    bool operator==(const DebugStop&) const = default;
};

/// Sets up a launch of the loaded kernel, and does not run it yet. The worker keeps it until its next load.
struct DebugStartCall {
    static constexpr const char* call = "debug-start";
    static constexpr const char* subject = "Starting the debugger";

    LaunchCall launch;
    QStringList ownFiles; ///< With none, the lines are those of the PTX.
    WD_FIELDS(launch, ownFiles)

    struct Reply {
        QList<Finding> refusals; ///< Why the kernel cannot run.
        bool hasVariables = false;
        WD_FIELDS(refusals, hasVariables)
    };
};

struct DebugMoveCall {
    static constexpr const char* call = "debug-move";
    static constexpr const char* subject = "The debugger";
    using Reply = DebugStop;

    DebugPlace from;
    DebugMove move;
    DebugView view;
    WD_FIELDS(from, move, view)
};

/// The writes to an element in the whole run, the oldest first.
struct DebugHistoryCall {
    static constexpr const char* call = "debug-history";
    static constexpr const char* subject = "The debugger";
    static constexpr qsizetype mostWrites = 100'000;

    DebugElement element;
    WD_FIELDS(element)

    struct Reply {
        DebugArray array;
        QList<ElementAccess> writes;
        qint64 count = 0;        ///< With those that are left out.
        QList<Finding> findings; ///< Those of bounds and barriers.
        WD_FIELDS(array, writes, count, findings)
    };
};

/// The values of expressions each time that one thread is about to execute a line.
struct DebugTraceCall {
    static constexpr const char* call = "debug-trace";
    static constexpr const char* subject = "The debugger";
    static constexpr qsizetype mostVisits = 100'000;

    CodeLine at;
    qint64 block = 0;
    int thread = 0;
    QStringList expressions;
    std::optional<RunMoment> upTo;
    WD_FIELDS(at, block, thread, expressions, upTo)

    struct Reply {
        QList<QStringList> visits;
        qint64 count = 0;
        QList<Finding> findings;
        WD_FIELDS(visits, count, findings)
    };
};

} // namespace warpdesk

#include "core/emulator/checks/conflicts.h"

#include "core/emulator/machine/cluster.h"
#include "core/emulator/operations/wide_loops.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

constexpr int placesPerKind = ShadowPage::placesPerKind;
constexpr quint32 rowsOfKind = (1U << placesPerKind) - 1;

/// PTX's "morally strong", except that two volatile accesses are not: code that relies on those is mostly wrong.
constexpr bool mayMeetUnordered(AccessKind one, AccessKind other, bool isInOneBlock) {
    const auto [weaker, stronger] = std::minmax(one.strength, other.strength);
    const bool isInScope =
        isInOneBlock || (weaker != AccessKind::AtomicInBlock && stronger != AccessKind::AtomicInBlock);
    return weaker != AccessKind::Plain && stronger != AccessKind::Volatile && isInScope;
}

enum class RunOfMarks : quint8 { Forgotten, OneEvent, Mixed };

/// OneEvent if each lane meets the mark of the lane with its number, all of one event.
WD_WIDE_LOOPS RunOfMarks classifyRun(const Mark* marks, Mark floor) {
    Mark highest = 0;
    Mark deviation = marks[0] % warpLanes;
    for (Mark lane = 0; lane < warpLanes; ++lane) {
        highest = std::max(highest, marks[lane]);
        deviation |= marks[lane] ^ (marks[0] + lane);
    }
    return highest < floor ? RunOfMarks::Forgotten : deviation == 0 ? RunOfMarks::OneEvent : RunOfMarks::Mixed;
}

/// Which of two instructions of a function runs first on the way that has no barrier. It is the lower one, unless a
/// barrier lies between them and a loop around them.
bool comesFirst(const Program& program, int one, int other) {
    const auto [low, high] = std::minmax(one, other);
    const auto code = program.code.begin();
    const auto leadsBack = [&](const Instruction& instruction) {
        return std::ranges::any_of(instruction.targets, [&](int target) { return target <= low; });
    };
    const bool comesRound = std::any_of(code + low, code + high, std::mem_fn(&Instruction::isBlockBarrier)) &&
                            std::any_of(code + high, program.code.end(), leadsBack);
    return comesRound == (one == high) || one == other;
}

} // namespace

quint32 rivalRowsOf(AccessKind kind) {
    static const auto table = [] {
        std::array<quint32, AccessKind::count> rows{};
        for (int own = 0; own < AccessKind::count; ++own)
            for (int other = 0; other < AccessKind::count; ++other)
                if ((own | other) % 2 != 0 && !mayMeetUnordered(AccessKind::at(own), AccessKind::at(other), false))
                    rows[own] |= rowsOfKind << (other * placesPerKind);
        return rows;
    }();
    return table[kind.index()];
}

bool isInCluster(Warp& warp, qint64 block) {
    return std::ranges::count(warp.block().cluster().blocks(), Ordering::issuerOf(block), &Block::number) > 0;
}

Finding::Gap gapInPractice(const Program& program) {
    return program.hasRelaxedArrivals ? Finding::Gap::RelaxedArrival : Finding::Gap::ReadersFence;
}

void describeOtherAccess(Finding& finding, Warp& warp, const EventLog& events, Mark earlier) {
    const Program& program = warp.program();
    const AccessEvent& event = events.eventOf(earlier);
    finding.otherThread = events.momentOf(earlier).thread;
    finding.otherBlock = Ordering::issuerOf(event.block);
    finding.otherUnit = Ordering::unitOf(event.block);
    finding.callPtxLines = {program.code[warp.strand().kernelPosition()].line,
                            program.code[event.kernelInstruction].line};
    finding.isOtherFirst = event.kernelInstruction != warp.strand().kernelPosition()
                               ? comesFirst(program, event.kernelInstruction, warp.strand().kernelPosition())
                               : comesFirst(program, event.instruction, warp.instructionNumber());
}

WD_WIDE_LOOPS LaneMask lanesToCheck(const Access& access, Space space, const Program& program) {
    const LaneMask lanes = access.in(space);
    if (access.writes() || program.hasPartialSync)
        return lanes;
    const LaneMask repeats = lanes & lanes << 1 & lanesWhere([&](int lane) {
                                 return access.addresses[lane] == access.addresses[(lane + warpLanes - 1) % warpLanes];
                             });
    return lanes & ~(repeats & repeats << 1);
}

ConflictSearch::ConflictSearch(Warp& warp, const Access& access, const MarkWriter& marks)
    : warp_(warp), access_(access), marks_(marks), floor_(marks.events.floor()), rivalRows_(rivalRowsOf(marks.kind)),
      isPlainWrite_(marks.kind.writes && marks.kind.strength == AccessKind::Plain) {}

bool ConflictSearch::visitRun(ShadowPage& page, std::size_t offset) {
    if (marks_.kind.strength != AccessKind::Plain || access_.bytes != 1 << page.cellShift() ||
        page.findRow(ShadowPage::agreementRow) != nullptr)
        return false;
    const std::size_t cell = offset >> page.cellShift();
    const int ownRow = marks_.kind.index() * placesPerKind;
    const auto precedesAll = [&](Mark mark) {
        return marks_.ordering.precedesPlainly(marks_.events.momentOf(mark), warp_.threadOf(0)) &&
               marks_.ordering.precedesPlainly(marks_.events.momentOf(mark + 1), warp_.threadOf(1));
    };
    quint32 liveRows = 0;
    for (quint32 rows = page.madeRows(); rows != 0; rows &= rows - 1) {
        const Mark* marks = page.findRow(firstLane(rows)) + cell;
        const RunOfMarks run = classifyRun(marks, floor_);
        if (run == RunOfMarks::Mixed || (run == RunOfMarks::OneEvent && !precedesAll(marks[0])))
            return false;
        liveRows |= run == RunOfMarks::OneEvent ? laneBit(firstLane(rows)) : 0;
    }
    forEachLane(isPlainWrite_ ? liveRows : liveRows & (rowsOfKind << ownRow),
                [&](int row) { std::fill_n(page.findRow(row) + cell, warpLanes, 0); });
    Mark* const own = page.row(ownRow) + cell;
    for (Mark lane = 0; lane < warpLanes; ++lane)
        own[lane] = marks_.first + lane;
    return true;
}

void ConflictSearch::visit(ShadowPage& page, std::size_t offset, int lane) {
    const int shift = page.cellShift();
    const std::size_t firstCell = offset >> shift;
    const std::size_t end = std::min(offset + access_.bytes, ShadowPage::bytes) >> shift;
    Conflict worst;
    bool isCrowded = shift == 2 && (rivalRows_ & rowsOfKind << (marks_.kind.index() * placesPerKind)) == 0;
    for (std::size_t cell = firstCell; cell < end; ++cell) {
        const bool hasRivals = check(page, cell, lane, worst);
        if (isPlainWrite_)
            marks_.replaceAll(page, cell, lane);
        if (!isPlainWrite_ && marks_.add(page, cell, lane) && isCrowded && !hasRivals)
            page.markCrowded(cell << shift, marks_.kind);
        else if (!page.hasCrowdOf(marks_.kind))
            page.markUncrowded(cell << shift);
    }
    if (worst.rank > 0) [[unlikely]]
        report(worst, lane, static_cast<qint64>((worst.cell << shift) - offset));
}

bool ConflictSearch::check(ShadowPage& page, std::size_t cell, int lane, Conflict& worst) {
    Mark* const agreement = page.findRow(ShadowPage::agreementRow);
    const Mark* const lastWrite = page.findRow(AccessKind{AccessKind::Plain, true}.index() * placesPerKind);
    agreeingWarps_ = 0;
    if (agreement != nullptr && agreement[cell] != 0) [[unlikely]] {
        const Mark last = lastWrite != nullptr ? lastWrite[cell] : 0;
        if ((last != 0 && last < floor_) || (marks_.kind.writes && !storesSameValue(lane, last)))
            agreement[cell] = 0;
        agreeingWarps_ = agreement[cell];
    }
    bool hasRivals = false;
    for (quint32 rows = page.madeRows() & rivalRows_; rows != 0; rows &= rows - 1) {
        const int row = firstLane(rows);
        const Mark earlier = page.findRow(row)[cell];
        if (earlier < floor_)
            continue;
        hasRivals = true;
        mayHaveMissedRace_ |= row % placesPerKind == placesPerKind - 1 &&
                              !marks_.ordering.precedesPlainly(marks_.events.momentOf(earlier), warp_.threadOf(lane));
        if (marks_.ordering.orderOf(marks_.events.momentOf(earlier), warp_.threadOf(lane)) == Ordering::Order::Certain)
            continue;
        if (const Conflict conflict = judge(page, cell, lane, earlier, AccessKind::at(row / placesPerKind));
            conflict.rank > worst.rank)
            worst = conflict;
    }
    return hasRivals;
}

/// Whether the lane's store leaves its place as it is. The lanes store in order, so if `earlier` is of a lower lane of
/// this access at that place, the place holds that lane's value by then.
bool ConflictSearch::storesSameValue(int lane, Mark earlier) const {
    if (access_.kind != Access::Kind::Store)
        return false;
    const Mark other = earlier - marks_.first;
    const bool followsOther = other < static_cast<Mark>(lane) &&
                              hasLane(access_.in(marks_.space), static_cast<int>(other)) &&
                              access_.host[other] == access_.host[lane];
    const int bytes = warp_.instruction().element.bytes;
    const std::byte* place = access_.host[lane];
    for (const Operand& value : warp_.instruction().values) {
        const quint64 before = followsOther ? warp_.read(value)[other] : readBits(place, bytes);
        if (((before ^ warp_.read(value)[lane]) & lowBits(8 * bytes)) != 0)
            return false;
        place += bytes;
    }
    return true;
}

ConflictSearch::Conflict ConflictSearch::judge(ShadowPage& page, std::size_t cell, int lane, Mark earlier,
                                               AccessKind other) {
    using Gap = Finding::Gap;
    const Program& program = warp_.program();
    const AccessEvent& event = marks_.events.eventOf(earlier);
    const MarkWriter::Distance apart = marks_.distance(earlier, marks_.first);
    const bool areVolatile = marks_.kind.strength == AccessKind::Volatile && other.strength == AccessKind::Volatile;
    if (mayMeetUnordered(marks_.kind, other, apart != MarkWriter::OtherBlock) || (areVolatile && isFlag(page, cell)))
        return {};
    if (other.writes && other.strength == AccessKind::AtomicInDevice &&
        marks_.kind.strength < AccessKind::AtomicInBlock &&
        marks_.ordering.hasSeenAtomicsOn(wordOf(access_, lane), warp_.threadOf(lane)))
        return {};
    const bool isOfUnit = Ordering::unitOf(event.block) != Unit::Thread;
    Conflict conflict{earlier, cell,
                      !other.writes        ? Fault::WriteAfterRead
                      : marks_.kind.writes ? Fault::WriteAfterWrite
                                           : Fault::ReadAfterWrite};
    if (conflict.fault != Fault::WriteAfterWrite) {
        // A warp that stored the value itself cannot tell whose store it reads.
        if (hasLane(agreeingWarps_, marks_.kind.writes ? event.warp : warp_.index()))
            return {};
    } else if (!isOfUnit && storesSameValue(lane, earlier)) {
        page.row(ShadowPage::agreementRow)[cell] |= laneBit(warp_.index()) | laneBit(event.warp);
        conflict.fault = Fault::SameValueWrites;
        // When the lanes of a warp store to one place, one of them wins. Triton also gives several warps copies of a
        // tensor that is smaller than the block, and each stores its copy.
        if (program.code[event.instruction].line == warp_.instruction().line &&
            (apart == MarkWriter::OneWarp || (apart == MarkWriter::OtherWarp && program.isFromTriton)))
            return {};
    }
    conflict.gap =
        marks_.ordering.orderOf(marks_.events.momentOf(earlier), warp_.threadOf(lane)) == Ordering::Order::InPractice
            ? gapInPractice(program)
        : isOfUnit && isInCluster(warp_, event.block)                      ? Gap::Completion
        : marks_.space == Space::Shared && apart == MarkWriter::OtherBlock ? Gap::Cluster
        : mayMeetUnordered(marks_.kind, other, true)                       ? Gap::Scope
        : areVolatile && apart != MarkWriter::OneWarp && program.hasFlags  ? Gap::BothFences
        : apart != MarkWriter::OneWarp && warp_.block().hasReadFlag()      ? Gap::WritersFence
        : apart == MarkWriter::OtherBlock                                  ? Gap::Blocks
                                                                           : Gap::Barrier;
    const bool isMild = conflict.fault == Fault::SameValueWrites || Finding::isHarmlessInPractice(conflict.gap);
    // One with a thread further away needs the stronger remedy.
    conflict.rank = 1 + apart + (other.writes ? 0 : 4) + (isMild ? 0 : 8);
    return conflict;
}

/// Whether a thread has waited on the cell.
bool ConflictSearch::isFlag(const ShadowPage& page, std::size_t cell) const {
    const Mark* polls = page.findRow(AccessKind{AccessKind::AtomicInDevice, false}.index() * placesPerKind);
    return polls != nullptr && polls[cell] >= floor_;
}

void ConflictSearch::report(const Conflict& conflict, int lane, qint64 byte) {
    hasFoundRace_ = true;
    const Program& program = warp_.program();
    const AccessEvent& event = marks_.events.eventOf(conflict.earlier);
    const quint64 address =
        (marks_.space == Space::Shared ? access_.addresses[lane] % windowBytes : access_.addresses[lane]) + byte;
    const bool isWithinWarp = conflict.fault != Fault::WriteAfterWrite &&
                              marks_.distance(conflict.earlier, marks_.first) == MarkWriter::OneWarp;
    const bool isReserved =
        marks_.space == Space::Shared && address - program.reservedShared.base < program.reservedShared.bytes;
    const Problem problem = conflict.fault == Fault::SameValueWrites      ? Problem::SameValueRace
                            : Finding::isHarmlessInPractice(conflict.gap) ? Problem::FormalRace
                            : isWithinWarp && isReserved                  ? Problem::TileRace
                                                                          : Problem::Race;
    const auto reportFor = [&](int racer) {
        return warp_.block().report({problem, warp_.instruction().line, program.code[event.instruction].line},
                                    conflict.fault, warp_.threadOf(racer), isWithinWarp);
    };
    if (Finding* finding = reportFor(lane)) {
        describeOtherAccess(*finding, warp_, marks_.events, conflict.earlier);
        finding->gap = conflict.gap;
        const int elementBytes = std::max(warp_.instruction().element.bytes, 1);
        finding->memory =
            marks_.space == Space::Shared
                ? placeInCluster(warp_, warp_.block().cluster().offsetOf(access_.host[lane]) + byte, elementBytes)
                : placeOf(warp_, marks_.space, address, elementBytes);
    }
    const LaneMask repeaters = access_.in(marks_.space) & ~lanesToCheck(access_, marks_.space, program);
    for (int next = lane + 1; next < warpLanes && hasLane(repeaters, next); ++next)
        reportFor(next);
}

} // namespace warpdesk::emulator

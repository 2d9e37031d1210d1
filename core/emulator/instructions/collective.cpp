#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/block.h"
#include "core/emulator/machine/meeting.h"
#include "core/emulator/operations/float_format.h"

#include <QHash>

namespace warpdesk::emulator {
namespace {

/// The operands of all lanes at a meeting, gathered from the instructions that they are at.
struct Exchange {
    std::array<Lanes, 3> values;
    std::array<Lanes, 2> results;
    LaneFlow flow;
};
using Collective = std::function<void(const Meeting&, Exchange&)>;

void exchangeAmong(Warp& warp, const Meeting& meeting, const Collective& collective) {
    Exchange exchange;
    for (Strand* party : meeting.parties) {
        warp.select(*party);
        const Operands& values = warp.instruction().values;
        for (std::size_t index = 0; index < values.size(); ++index)
            copyLanes(exchange.values[index], warp.read(values[index]), party->lanes);
    }
    collective(meeting, exchange);
    for (Strand* party : meeting.parties) {
        warp.select(*party);
        const Operands& results = warp.instruction().results;
        for (std::size_t index = 0; index < results.size(); ++index)
            copyLanes(warp.write(results[index]), exchange.results[index], party->lanes);
    }
    warp.block().tell(&Observer::onExchange, warp, meeting, exchange.flow);
}

/// With ".sync", the last operand is the mask of members, and comes after `operands` others.
void addCollective(Decoder& decoder, int operands, Operands results, Operands values, Collective collective) {
    const bool waits = decoder.opcode.take("sync");
    decoder.expectOperands(operands + (waits ? 1 : 0));
    const Operand members = waits ? decoder.source(decoder.operand(operands), OperandType::Int32) : Operand();
    const auto complete = [collective = std::move(collective)](Warp& warp, const Meeting& meeting) {
        exchangeAmong(warp, meeting, collective);
    };
    decoder.add(
        {.action = waits ? joinMeeting : meetAtOnce,
         .results = std::move(results),
         .values = std::move(values),
         .sources = {members},
         .rendezvous = std::make_shared<Rendezvous>(qHash(QByteArrayView(decoder.opcode.text())), members, complete)});
}

/// A collective in which `combine(members, exchange)` gives the results of each group of members, from all its values.
template <typename Combine>
Collective byGroups(Combine combine) {
    return [combine](const Meeting& meeting, Exchange& exchange) {
        for (LaneMask left = meeting.lanes; left != 0;) {
            const LaneMask group = meeting.members[firstLane(left)];
            combine(group, exchange);
            left &= ~group;
        }
    };
}

/// `mode` is the first letter of "up", "down", "bfly" or "idx".
void shuffleLanes(char mode, const Meeting& meeting, Exchange& exchange) {
    const auto& [data, offsets, bounds] = exchange.values;
    exchange.flow.kind = LaneFlow::Kind::Shuffle;
    forEachLane(meeting.lanes, [&](int lane) {
        const int offset = static_cast<int>(offsets[lane] & 31);
        const int segment = static_cast<int>(bounds[lane] >> 8 & 31);
        const int bound = (lane & segment) | (static_cast<int>(bounds[lane] & 31) & ~segment);
        const int wanted = mode == 'u'   ? lane - offset
                           : mode == 'd' ? lane + offset
                           : mode == 'b' ? lane ^ offset
                                         : (lane & segment) | (offset & ~segment);
        const bool isInRange = mode == 'u' ? wanted >= bound : wanted <= bound;
        const int from = isInRange ? wanted : lane;
        const bool isPresent = hasLane(meeting.lanes, from);
        exchange.results[0][lane] = isPresent ? data[from] : 0;
        exchange.results[1][lane] = isInRange ? 1 : 0;
        exchange.flow.sourceLanes[lane] = static_cast<quint8>(from);
    });
}

quint32 reducePair(std::string_view name, bool isSigned, quint32 a, quint32 b) {
    if (name == "min" || name == "max") {
        const bool isLess = isSigned ? static_cast<qint32>(a) < static_cast<qint32>(b) : a < b;
        return isLess == (name == "min") ? a : b;
    }
    return name == "add" ? a + b : name == "and" ? a & b : name == "or" ? a | b : a ^ b;
}

void decodeFloatExtreme(Decoder& decoder, bool wantsLarger) {
    using operations::f32Format;
    const quint64 kept = decoder.opcode.take("abs") ? f32Format.nan() : lowBits(32);
    const auto reduce = [=, passesNan = decoder.opcode.take("NaN")](LaneMask group, Exchange& exchange) {
        quint64 extreme = f32Format.nan();
        bool hasNan = false;
        forEachLane(group, [&](int lane) {
            extreme = floatExtreme(f32Format, wantsLarger, extreme, exchange.values[0][lane] & kept);
            hasNan |= f32Format.isNan(exchange.values[0][lane]);
        });
        fillLanes(exchange.results[0], group, passesNan && hasNan ? f32Format.nan() : extreme);
    };
    addCollective(decoder, 2, {decoder.result(decoder.operand(0), OperandType::F32)},
                  {decoder.source(decoder.operand(1), OperandType::F32)}, byGroups(reduce));
}

} // namespace

void decodeShuffle(Decoder& decoder) {
    const std::string_view mode = decoder.opcode.takeOneOf({"up", "down", "bfly", "idx"});
    if (mode.empty() || !decoder.opcode.take("b32"))
        return decoder.refuse("It needs a mode and .b32.");
    Operands values;
    for (const int index : {1, 2, 3})
        values.push_back(decoder.source(decoder.operand(index), OperandType::Int32));
    addCollective(decoder, 4, decoder.resultAndPredicate(decoder.operand(0), OperandType::Int32), std::move(values),
                  std::bind_front(shuffleLanes, mode.front()));
}

void decodeVote(Decoder& decoder) {
    const std::string_view mode = decoder.opcode.takeOneOf({"all", "any", "uni", "ballot"});
    const OperandType type = decoder.takeType().type;
    decoder.require(!mode.empty() && type == (mode == "ballot" ? OperandType::Int32 : OperandType::Predicate),
                    "It needs a mode, and the type of that mode.");
    const auto vote = [mode](LaneMask group, Exchange& exchange) {
        LaneMask votes = 0;
        forEachLaneFast(group, [&](int lane) { votes |= static_cast<LaneMask>(exchange.values[0][lane] & 1) << lane; });
        const bool holds = mode == "all" ? votes == group : mode == "any" ? votes != 0 : votes == 0 || votes == group;
        fillLanes(exchange.results[0], group, mode == "ballot" ? votes : LaneMask{holds});
        exchange.flow.kind = mode == "ballot" ? LaneFlow::Kind::Ballot : LaneFlow::Kind::Group;
    };
    addCollective(decoder, 2, {decoder.result(decoder.operand(0), type)},
                  {decoder.source(decoder.operand(1), OperandType::Predicate)}, byGroups(vote));
}

void decodeMatch(Decoder& decoder) {
    const std::string_view mode = decoder.opcode.takeOneOf({"all", "any"});
    const DataType type = decoder.takeType();
    decoder.require(!mode.empty() && type.bytes >= 4 && type.parts == 1, "It needs .all or .any, and .b32 or .b64.");
    const auto match = [needsAll = mode == "all", used = lowBits(8 * type.bytes)](LaneMask group, Exchange& exchange) {
        const Lanes& values = exchange.values[0];
        for (LaneMask left = group; left != 0;) {
            const LaneMask same = lanesLikeFirst(left, [&](int lane) { return values[lane] & used; });
            fillLanes(exchange.results[0], same, needsAll && same != group ? 0 : same);
            fillLanes(exchange.results[1], same, same == group ? 1 : 0);
            left &= ~same;
        }
    };
    addCollective(decoder, 2, decoder.resultAndPredicate(decoder.operand(0), OperandType::Int32),
                  {decoder.source(decoder.operand(1), type.type)}, byGroups(match));
}

void decodeWarpReduction(Decoder& decoder) {
    const std::string_view name = decoder.opcode.takeOneOf({"add", "min", "max", "and", "or", "xor"});
    const DataType type = decoder.takeType();
    if (type.type == OperandType::F32 && (name == "min" || name == "max"))
        return decodeFloatExtreme(decoder, name == "max");
    decoder.require(!name.empty() && type.type == OperandType::Int32, "It has no such operation on that type.");
    const auto reduce = [name, isSigned = type.isSigned](LaneMask group, Exchange& exchange) {
        auto total = static_cast<quint32>(exchange.values[0][firstLane(group)]);
        forEachLane(group & (group - 1), [&](int lane) {
            total = reducePair(name, isSigned, total, static_cast<quint32>(exchange.values[0][lane]));
        });
        fillLanes(exchange.results[0], group, total);
    };
    addCollective(decoder, 2, {decoder.result(decoder.operand(0), type.type)},
                  {decoder.source(decoder.operand(1), type.type)}, byGroups(reduce));
}

void decodeElect(Decoder& decoder) {
    const auto elect = [](LaneMask group, Exchange& exchange) {
        fillLanes(exchange.results[0], group, firstLane(group));
        fillLanes(exchange.results[1], group, 0);
        exchange.results[1][firstLane(group)] = 1;
    };
    addCollective(decoder, 1, decoder.resultAndPredicate(decoder.operand(0), OperandType::Int32), {}, byGroups(elect));
}

void decodeActiveMask(Decoder& decoder) {
    decoder.expectOperands(1);
    decoder.opcode.take("b32");
    decoder.add({.action = [](Warp& warp, const Instruction& instruction,
                              LaneMask lanes) { warp.fill(instruction.results[0], lanes, lanes); },
                 .results = {decoder.result(decoder.operand(0), OperandType::Int32)}});
}

} // namespace warpdesk::emulator

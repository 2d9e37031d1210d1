#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/cluster.h"

namespace warpdesk::emulator {
namespace {

/// `sources` has the address's register and one operand.
struct MbarrierAction {
    enum class Kind : quint8 { Initialize, Invalidate, Update, TestToken, TestParity };

    Address address;
    Kind kind = Kind::Update;
    Mbarriers::Update perOperand; ///< Its counts are multiples of the operand.
    bool arrivesOnce = false;

    /// Gives the tokens of the arrivals.
    [[nodiscard]] Lanes change(Warp& warp, const Access& access, const Lanes& operands) const {
        Cluster& cluster = warp.block().cluster();
        Lanes tokens{};
        for (LaneMask left = access.lanes; left != 0; left &= left - 1) {
            const int lane = firstLane(left);
            const quint32 offset = cluster.offsetOf(access.host[lane]);
            const qint64 count = static_cast<quint32>(operands[lane]);
            if (kind == Kind::Initialize) {
                cluster.mbarriers().initialize(warp, lane, offset, count);
            } else if (kind == Kind::Invalidate) {
                cluster.mbarriers().invalidate(warp, lane, offset);
            } else if (const auto token = cluster.mbarriers().update(
                           warp, lane, offset,
                           {arrivesOnce ? 1 : perOperand.arrivals * count, perOperand.expectedBytes * count,
                            perOperand.landedBytes * count, perOperand.drops, perOperand.unit})) {
                tokens[lane] = *token;
            } else {
                break;
            }
        }
        return tokens;
    }

    [[nodiscard]] Lanes test(Warp& warp, const Access& access, const Lanes& operands) const {
        Cluster& cluster = warp.block().cluster();
        const auto questionOf = [&](int lane) {
            return std::pair(access.host[lane], kind == Kind::TestToken ? Mbarriers::parityOf(operands[lane])
                                                                        : static_cast<int>(operands[lane] & 1));
        };
        Lanes results{};
        for (LaneMask left = access.lanes; left != 0;) {
            const LaneMask same = lanesLikeFirst(left, questionOf);
            const auto [host, parity] = questionOf(firstLane(left));
            if (cluster.mbarriers().test(warp, same, cluster.offsetOf(host), parity).value_or(false))
                fillLanes(results, same, 1);
            left &= ~same;
        }
        notePolled(warp, access, results);
        return results;
    }

    void operator()(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
        const Access access(
            warp, address, kind == Kind::Initialize ? Access::Kind::MbarrierInit : Access::Kind::MbarrierUse, 8, lanes);
        if (const LaneMask outside = lanes & ~access.in(Space::Shared); outside != 0)
            return warp.halt(Problem::OutOfBounds, firstLane(outside), {.kind = Fault::MbarrierNotShared});
        const Lanes& operands = warp.read(instruction.sources[1]);
        const Lanes results = kind >= Kind::TestToken ? test(warp, access, operands) : change(warp, access, operands);
        for (const Operand& result : instruction.results)
            copyLanes(warp.write(result), results, lanes);
    }
};

void decodePendingCount(Decoder& decoder) {
    decoder.expectOperands(2);
    const auto compute = [](const Operation&, Lanes* const* results, const Lanes* const* sources) {
        *results[0] = lanesOf([&](int lane) { return Mbarriers::pendingCountOf((*sources[0])[lane]); });
    };
    addOperation(decoder, {.compute = compute, .sources = {OperandType::Int64}}, Spread::Whole,
                 {decoder.result(decoder.operand(0), OperandType::Int32)},
                 {decoder.source(decoder.operand(1), OperandType::Int64)});
}

} // namespace

/// Also for the rest of "cp.async.mbarrier.arrive", once its copies have landed.
void decodeMbarrier(Decoder& decoder) {
    using enum MbarrierAction::Kind;
    Opcode& opcode = decoder.opcode;
    opcode.take("b64");
    if (opcode.take("pending_count"))
        return decodePendingCount(decoder);
    const std::string_view name = opcode.takeOneOf(
        {"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "expect_tx", "complete_tx"});
    decoder.require(!name.empty(), "Its operation is not supported.");
    opcode.takeMemoryOrder();
    decoder.program().hasPartialSync = true;
    const bool isOfCopies = opcode.name() == "cp";
    const bool tests = name.ends_with("_wait");
    const bool arrives = name.starts_with("arrive");
    const int first = tests || (arrives && !isOfCopies) ? 1 : 0; // The operand with the address.
    const bool hasOperand = decoder.operandCount() > first + 1;
    const int least = first + (arrives || name == "inval" ? 1 : 2);
    decoder.expectOperands(least, least + (name == "try_wait" || (arrives && !isOfCopies) ? 1 : 0));

    MbarrierAction action{.address = decoder.address(decoder.operand(first), opcode.takeSpace())};
    if (tests) {
        action.kind = opcode.take("parity") ? TestParity : TestToken;
    } else if (isOfCopies) {
        // Without .noinc, the count first rises by the one arrival that follows.
        action.arrivesOnce = opcode.take("noinc");
        action.perOperand.unit = Unit::SmallCopy;
    } else if (arrives) {
        opcode.take("noComplete");
        const bool expects = opcode.take("expect_tx");
        action.perOperand = {.arrivals = 1, .expectedBytes = expects ? 1 : 0, .drops = name == "arrive_drop"};
        action.arrivesOnce = expects || !hasOperand;
    } else {
        action.kind = name == "init" ? Initialize : name == "inval" ? Invalidate : Update;
        (name == "expect_tx" ? action.perOperand.expectedBytes : action.perOperand.landedBytes) = 1;
    }
    const OperandType operandType = action.kind == TestToken ? OperandType::Int64 : OperandType::Int32;
    Instruction instruction{
        .action = action,
        .sources = {action.address.base,
                    hasOperand ? decoder.source(decoder.operand(first + 1), operandType) : Operand()},
        .element = untypedData(8),
        .order = {action.kind == Initialize ? Instruction::Strength::Plain : Instruction::Strength::Atomic}};
    if (first == 1)
        instruction.results = {decoder.result(decoder.operand(0), tests ? OperandType::Predicate : OperandType::Int64)};
    decoder.add(std::move(instruction));
}

} // namespace warpdesk::emulator

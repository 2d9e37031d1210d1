#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/machine/cluster.h"
#include "core/emulator/machine/matrix_descriptor.h"

#include <QRegularExpression>

// `wgmma` and `setmaxnreg`. Each warp of a product has 16 rows, in the fragments of `mma.m16n8`.
namespace warpdesk::emulator {
namespace {

using operations::Type;

constexpr int groupRows = 64;
constexpr int rowsPerWarp = groupRows / warpsPerGroup;
constexpr int depthBits = 256;
constexpr int factorRegisters = 4;

struct GroupProductForm {
    Type d = Type::None;
    Type a = Type::None;
    Type b = Type::None;
    int columns = 0;
    int depth = 0;
    bool saturates = false;
    bool negates = false;
    bool transposesA = false;
    bool transposesB = false;
    bool takesRegisters = false; ///< For A.

    bool operator==(const GroupProductForm&) const = default;
};

/// `results` has the accumulators, and `values` any registers of A and then those again.
struct GroupProduct {
    enum Source : quint8 { DescriptorA, DescriptorB, KeepsOld };

    GroupProductForm form;

    /// Empty, with the run halted, unless all 128 threads give the same.
    static std::optional<quint64> commonSource(std::span<Warp> group, Source source) {
        const quint64 mask = source == KeepsOld ? 1 : ~quint64{0};
        const quint64 first = group[0].read(group[0].instruction().sources[source])[0] & mask;
        for (Warp& warp : group) {
            const Lanes& values = warp.read(warp.instruction().sources[source]);
            if (const LaneMask others = lanesWhere([&](int lane) { return (values[lane] & mask) != first; })) {
                warp.haltForMisuse(Problem::BadDescriptor, firstLane(others),
                                   fill("gives another %1 than the first thread of its warpgroup",
                                        source == KeepsOld ? "scale for D" : "matrix descriptor"),
                                   "It must be the same in all 128 threads.");
                return std::nullopt;
            }
        }
        return first;
    }

    static std::optional<MatrixDescriptor> commonDescriptor(std::span<Warp> group, Source source) {
        const auto bits = commonSource(group, source);
        return bits ? readDescriptor(group[0], 0, *bits, MatrixDescriptor::Format::Wgmma) : std::nullopt;
    }

    void gatherRegisters(Warp& warp, FactorValues& values, int firstRow) const {
        constexpr int rowWords = depthBits / 32;
        std::array<quint32, std::size_t{rowsPerWarp} * rowWords> words;
        for (int index = 0; index < factorRegisters; ++index) {
            const Lanes& held = warp.read(warp.instruction().values[index]);
            for (int lane = 0; lane < warpLanes; ++lane)
                words[(((lane / 4) + (index % 2 * 8)) * rowWords) + (index / 2 * 4) + (lane % 4)] =
                    static_cast<quint32>(held[lane]);
        }
        values.gather(
            {.type = form.a, .lines = rowsPerWarp, .depth = form.depth, .pieceBytes = sizeof words, .pieces = {0}},
            reinterpret_cast<const std::byte*>(words.data()), firstRow);
    }

    /// `sums` has the warp's rows, one after the other.
    void accumulate(Warp& warp, const float* sums, const Accumulation& accumulation) const {
        const bool packs = form.d == Type::F16;
        const Operands& results = warp.instruction().results;
        for (int element = 0; element < form.columns / 2; ++element) {
            Lanes& held = warp.write(results[packs ? element / 2 : element]);
            const int shift = packs ? element % 2 * 16 : 0;
            const quint64 mask = lowBits(packs ? 16 : 32) << shift;
            const float* first = sums + ((element / 2 % 2 * 8) * form.columns) + (element / 4 * 8) + (element % 2);
            std::array<float, warpLanes> own;
            std::array<quint32, warpLanes> words;
            for (int lane = 0; lane < warpLanes; ++lane)
                own[lane] = first[(lane / 4 * form.columns) + (lane % 4 * 2)];
            for (int lane = 0; lane < warpLanes; ++lane)
                words[lane] = static_cast<quint32>((held[lane] & mask) >> shift);
            accumulation.apply(words, own.data());
            for (int lane = 0; lane < warpLanes; ++lane)
                held[lane] = (held[lane] & ~mask) | quint64{words[lane]} << shift;
        }
    }

    void multiplyFor(std::span<Warp> group) const {
        Block& block = group[0].block();
        const auto keepsOld = commonSource(group, KeepsOld);
        const auto ofA = commonDescriptor(group, DescriptorA);
        const auto ofB = commonDescriptor(group, DescriptorB);
        const auto b =
            keepsOld && ofA && ofB
                ? locateFactor(group[0], 0, *ofB, {form.b, form.columns, form.depth, form.transposesB}, block)
                : std::nullopt;
        if (!b)
            return;
        const std::byte* const memory = block.cluster().memory().data();
        FactorValues rows(groupRows, form.depth);
        FactorValues columns(form.columns, form.depth);
        columns.gather(*b, memory);
        ProductFlow flow{groupRows, form.columns, form.depth, {}, {{&*b}}, *keepsOld != 0};
        const UnitAccess reading{.unit = Unit::Warpgroup, .proxy = Proxy::AsyncShared};
        std::array<std::optional<Factor>, warpsPerGroup> parts;
        for (int index = 0; index < warpsPerGroup; ++index) {
            if (form.takesRegisters) {
                gatherRegisters(group[index], rows, index * rowsPerWarp);
                continue;
            }
            parts[index] = locateFactor(group[index], 0, *ofA, {form.a, rowsPerWarp, form.depth, form.transposesA},
                                        block, index * rowsPerWarp);
            if (!parts[index])
                return;
            rows.gather(*parts[index], memory, index * rowsPerWarp);
            flow.rowParts.push_back({&*parts[index], index * rowsPerWarp});
            tellOfFactor(group[index], *parts[index], reading);
        }
        UnitAccess readingOfAll = reading;
        readingOfAll.isOfWarpgroup = true;
        tellOfFactor(group[0], *b, readingOfAll);
        block.tell(&Observer::onProduct, group[0], flow);
        block.synchronize({Synchronization::Kind::WorkIssued, 0, group[0].index(), allLanes, Unit::Warpgroup});

        if (form.negates)
            rows.negate();
        const std::vector<float> sums = multiply(rows, columns);
        for (int index = 0; index < warpsPerGroup; ++index) {
            accumulate(group[index], &sums[index * rowsPerWarp * form.columns],
                       {form.d, *keepsOld != 0, form.saturates});
            group[index].noteWorkOf(Unit::Warpgroup);
        }
    }

    void operator()(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) const {
        const std::span<Warp> group = warp.block().warpgroups().meet(warp);
        for (Warp& other : group) {
            if (other.instruction().action.target<GroupProduct>()->form == form)
                continue;
            if (Finding* finding =
                    warp.block().report({Problem::Divergence, instruction.line, other.instruction().line},
                                        Fault::DifferentProducts, warp.threadOf(0)))
                finding->otherThread = other.threadOf(0);
            return warp.haltRun();
        }
        if (!group.empty())
            multiplyFor(group);
    }
};

bool isGroupProduct(const GroupProductForm& form) {
    const auto [d, a, b] = std::tuple(form.d, form.a, form.b);
    const bool haveTypes = isOneOf(a, Type::E4m3, Type::E5m2)
                               ? isOneOf(b, Type::E4m3, Type::E5m2) && isOneOf(d, Type::F16, Type::F32)
                           : isOneOf(a, Type::S8, Type::U8) ? isOneOf(b, Type::S8, Type::U8) && d == Type::S32
                           : a == Type::B1                  ? b == a && d == Type::S32
                           : a == Type::F16                 ? b == a && isOneOf(d, Type::F16, Type::F32)
                                            : isOneOf(a, Type::Bf16, Type::Tf32) && b == a && d == Type::F32;
    return haveTypes && form.depth * bitsOf(a) == depthBits && form.columns % 8 == 0 && form.columns > 0 &&
           form.columns <= 256;
}

std::optional<GroupProductForm> takeGroupProductForm(Opcode& opcode) {
    static const QRegularExpression shape(R"(\.(m64n(\d{1,3})k(\d{1,3}))\.)");
    const QRegularExpressionMatch match = shape.match(QString::fromUtf8(QByteArrayView(opcode.text())));
    const operations::Opcode typed(opcode.text());
    const GroupProductForm form{typed.type(0),
                                typed.type(1),
                                typed.type(2),
                                match.captured(2).toInt(),
                                match.captured(3).toInt(),
                                typed.type(0) == Type::S32 && opcode.take("satfinite")};
    if (typed.typeCount() != 3 || !isGroupProduct(form) ||
        (form.a == Type::B1 && !(opcode.take("and") && opcode.take("popc"))))
        return std::nullopt;
    opcode.take(match.captured(1).toStdString());
    for (const Type type : {form.d, form.a, form.b})
        opcode.take(nameOf(type));
    return form;
}

void decodeGroupProduct(Decoder& decoder) {
    if (decoder.opcode.take("sp"))
        return decoder.refuse("Sparse products are not supported.");
    std::optional<GroupProductForm> form = takeGroupProductForm(decoder.opcode);
    if (!form)
        return decoder.refuse("It has no such shape and types.");
    form->takesRegisters = decoder.widthOf(decoder.operand(1)) > 1;
    const int signs = isFloat(form->a) ? 2 : 0;
    const int transposes = bitsOf(form->a) != 16 ? 0 : form->takesRegisters ? 1 : 2;
    decoder.expectOperands(4 + signs + transposes);
    const auto isSet = [&](int index, quint64 set) { return decoder.integer(decoder.operand(index)) == set; };
    form->negates = signs > 0 && isSet(4, 1) != isSet(5, 1);
    form->transposesA = transposes == 2 && isSet(6, 1);
    form->transposesB = transposes > 0 && isSet(5 + transposes, 1);

    Instruction instruction{
        .action = GroupProduct{*form},
        .results =
            decoder.results(decoder.operand(0), OperandType::Int32, form->columns / (form->d == Type::F16 ? 4 : 2)),
        .sources = {form->takesRegisters ? Operand() : decoder.source(decoder.operand(1), OperandType::Int64),
                    decoder.source(decoder.operand(2), OperandType::Int64),
                    decoder.source(decoder.operand(3), OperandType::Predicate)},
        .unit = Unit::Warpgroup};
    if (form->takesRegisters)
        instruction.values = decoder.sources(decoder.operand(1), OperandType::Int32, factorRegisters);
    instruction.values.insert(instruction.values.end(), instruction.results.begin(), instruction.results.end());
    Program& program = decoder.program();
    program.hasPartialSync = program.hasTrueSharedAddresses = program.hasRegistersInFlight = true;
    decoder.add(std::move(instruction));
}

} // namespace

void decodeWarpgroupProduct(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    const std::string_view name = opcode.takeOneOf({"mma_async", "fence", "commit_group", "wait_group"});
    decoder.require(!name.empty() && opcode.take("sync") && opcode.take("aligned"), "Its operation is not supported.");
    addWholeWarpMeeting(decoder, true);
    if (name == "mma_async")
        return decodeGroupProduct(decoder);
    const bool waits = name == "wait_group";
    decoder.expectOperands(waits ? 1 : 0);
    if (name == "fence")
        return;
    const auto pending = static_cast<quint32>(waits ? decoder.integer(decoder.operand(0)) : 0);
    const auto kind = waits ? Synchronization::Kind::GroupsAwaited : Synchronization::Kind::GroupCommitted;
    decoder.add({.action = [=](Warp& warp, const Instruction&, LaneMask lanes) {
        warp.block().synchronize({kind, pending, warp.index(), lanes, Unit::Warpgroup});
    }});
}

void decodeRegisterCount(Decoder& decoder) {
    Opcode& opcode = decoder.opcode;
    decoder.expectOperands(1);
    const std::string_view direction = opcode.takeOneOf({"inc", "dec"});
    const quint64 count = decoder.integer(decoder.operand(0));
    decoder.require(!direction.empty() && opcode.take("sync") && opcode.take("aligned") && opcode.take("u32") &&
                        count >= 24 && count <= 256 && count % 8 == 0,
                    "It needs .inc or .dec, and a multiple of 8 from 24 to 256.");
    decoder.program().tradesRegisters = true;
    addWholeWarpMeeting(decoder, false);
    decoder.add({.action = [count, increases = direction == "inc"](Warp& warp, const Instruction&, LaneMask) {
        warp.block().warpgroups().setRegisters(warp, static_cast<int>(count), increases);
    }});
}

} // namespace warpdesk::emulator

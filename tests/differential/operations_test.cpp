#include "core/emulator/operations/operation.h"
#include "tests/support/builds.h"

#include <cfenv>
#include <random>

namespace warpdesk::test::differential {
namespace {

/// The operands are written as their counts of registers, with a selector or a minus: "1 1.b0 -1".
Result<emulator::Operation> decodeWritten(const QByteArray& instruction) {
    const QByteArrayList words = instruction.split(' ');
    std::vector<emulator::OperandForm> operands;
    for (const QByteArray& word : std::span(words).subspan(1)) {
        const qsizetype dot = word.indexOf('.');
        operands.push_back({.registers = std::abs(word.split('.').first().toInt()),
                            .selector = dot < 0 ? "" : word.constData() + dot + 1,
                            .isNegated = word.startsWith('-')});
    }
    return emulator::decodeOperation(words.first().constData(), operands);
}

} // namespace

/// What a comparison of results cannot show.
class OperationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void refuses_data() {
        QTest::addColumn<QString>("reason");
        const auto add = [](const char* reason, std::initializer_list<const char*> instructions) {
            for (const char* instruction : instructions)
                QTest::newRow(instruction) << reason;
        };
        add("no such instruction", {"tex.1d.v4.f32.s32 4 1", "wgmma.fence.sync.aligned", "addd.s32 1 1 1"});
        add("knows no .ftz", {"add.ftz.s32 1 1 1", "add.ftz.f64 1 1 1", "add.ftz.ftz.f32 1 1 1", "abs.ftz.bf16 1 1"});
        add("knows no .rz", {"add.rn.rz.f32 1 1 1", "add.rz.f16 1 1 1"});
        add("knows no .oob", {"fma.rn.oob.f16 1 1 1 1"});
        add("knows no .sp", {"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 4 4 2 4"});
        add("knows no .min", {"vadd.u32.u32.u32.min 1 1 1 1"});
        add("knows no .shr7", {"vmad.u32.u32.u32.shr7 1 1 1 1"});
        add("takes 3 operands, not 2", {"add.s32 1 1", "setp.lt.f32 1 1"});
        add("takes 3 operands, not 4", {"max.f32 1 1 1 1", "add.cc.u32 1 1 1 1"});
        add("operand 1 must be", {"add.s32 2 1 1", "setp.lt.f16x2 1 1 1"});
        add("operand 3 must be 1 register", {"add.s32 1 1 2"});
        add("only video instructions", {"add.s32 1 1.b0 1", "add.f32 1 -1 1"});
        add("with these types", {"add 1 1 1",
                                 "add.s32",
                                 "add.rn.f32x2 1 1 1",
                                 "add.rn.f32.f16 1 1 1",
                                 "mul.s32 1 1 1",
                                 "fma.f32 1 1 1 1",
                                 "mul.wide.s64 1 1 1",
                                 "setp.ltu.s32 1 1 1",
                                 "setp.lt.b32 1 1 1",
                                 "cvt.f32.s32 1 1",
                                 "cvt.s32.f32 1 1",
                                 "cvt.rs.f16x2.f32 1 1 1 1",
                                 "cvt.rn.e2m1x2.f32 1 1 1",
                                 "sin.approx.f64 1 1",
                                 "vadd.u32.u32.u32.sat 1 1 1",
                                 "vadd.s32.s32.s32 1.h1 1 1 1",
                                 "vadd4.u32.u32.u32 1 1.b9000 1 1",
                                 "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 4 2 2 4",
                                 "mma.sync.aligned.m16n8k16.col.row.f32.f16.f16.f32 4 4 2 4",
                                 "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc 2 1 1 2"});
    }
    void refuses() {
        QFETCH(QString, reason);
        const QByteArray instruction = QTest::currentDataTag();
        const Result<emulator::Operation> operation = decodeWritten(instruction);
        QVERIFY(!operation);
        WD_VERIFY_CONTAINS(operation.error().message, reason);
        WD_VERIFY_CONTAINS(operation.error().message, toString(instruction.split(' ').first()));
    }

    void refusesAtomicsAndFragments() {
        QVERIFY(emulator::decodeAtomic("atom.relaxed.gpu.global.add.u32", true));
        for (const char* opcode :
             {"atom.exch.b128", "atom.min.f32", "atom.add.f16", "red.cas.b32", "atom.inc.s32", "red.async.add.u32"})
            QVERIFY2(!emulator::decodeAtomic(opcode, true), opcode);
        QVERIFY(emulator::decodeFragmentLayout("wmma.load.a.sync.aligned.row.m16n16k16.f16"));
        for (const char* opcode :
             {"wmma.load.a.sync.aligned.row.m8n8k32.s4", "wmma.load.a.sync.aligned.row.m16n16k16.f32",
              "wmma.load.a.sync.aligned.m16n16k16.f16", "wmma.store.a.sync.aligned.row.m16n16k16.f16"})
            QVERIFY2(!emulator::decodeFragmentLayout(opcode), opcode);
    }

    void aResultMayBeASource_data() {
        QTest::addColumn<QByteArray>("instruction");
        for (const char* instruction :
             {"mad.wide.s32 1 1 1 1", "fma.rz.f32 1 1 1 1", "madc.hi.cc.u64 1 1 1 1", "setp.lt.xor.s32 2 1 1 1",
              "lop3.or.b32 2 1 1 1 1 1", "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 4 2 1 4"})
            QTest::newRow(instruction) << QByteArray(instruction);
    }
    void aResultMayBeASource() {
        QFETCH(QByteArray, instruction);
        const emulator::Operation operation = decodeWritten(instruction).value();
        const std::size_t results = operation.results.size() + operation.writesCarry;
        const std::size_t sources = operation.sources.size() + operation.readsCarry;
        std::vector<emulator::Lanes> original(sources + results);
        std::mt19937_64 random(1);
        for (emulator::Lanes& lanes : original)
            std::ranges::generate(lanes, std::ref(random));
        const auto computeInto = [&](std::size_t first) {
            std::vector<emulator::Lanes> registers = original;
            std::vector<emulator::Lanes*> pointers;
            pointers.reserve(registers.size());
            for (emulator::Lanes& lanes : registers)
                pointers.push_back(&lanes);
            operation.compute(operation, &pointers[first], pointers.data());
            const auto written = std::span(registers).subspan(first, results);
            return std::vector(written.begin(), written.end());
        };
        for (std::size_t first = 0; first < sources; ++first)
            QVERIFY(computeInto(first) == computeInto(sources));
        QCOMPARE(std::fegetround(), FE_TONEAREST);
    }
};

WD_REGISTER_TEST(OperationsTest)

} // namespace warpdesk::test::differential

#include "operations_test.moc"

#include "tests/core/emulator/emulated.h"

#include <cmath>

namespace warpdesk::test {

/// The instructions of the engine itself, in PTX as no compiler writes it. Each body leaves its result in %r1.
class InstructionsTest : public QObject {
    Q_OBJECT

    static void addRow(const char* name, const QByteArray& body, int (*valueAt)(int), const QByteArray& before = {}) {
        QTest::newRow(name) << before << body << tabulate(32, valueAt);
    }

    static void addNameRows() {
        addRow("scopes",
               "mov.u32 %r1, 1; { .reg .b32 %r1; mov.u32 %r1, 2; L: mov.u32 %r2, %r1; } { bra L; trap; L: } add.u32 "
               "%r1, %r1, %r2;",
               [](int) { return 3; });
        addRow("constant expressions",
               "mov.u32 %r1, (1 << 4) + 010 * -0x2 + (WARP_SZ > 31 ? 0b101 : 0) + (7 % 4 | ~-9);",
               [](int) { return 16; });
        addRow("float constants",
               "mov.f32 %f1, 1.5e+2; add.f32 %f1, %f1, -0f3F800000; mul.f32 %f1, %f1, .5; mul.f32 %f1, %f1, "
               "0d4010000000000000; cvt.rzi.s32.f32 %r1, %f1;",
               [](int) { return 298; });
        addRow("vector registers",
               ".reg .v2 .b32 v; mov.v2.b32 v, {%r0, 100}; mov.v2.b32 v, {v.y, v.x}; sub.s32 %r1, v.x, v.g;",
               [](int lane) { return 100 - lane; });
        addRow("packing",
               ".reg .b16 a, b; mov.b64 %rd2, {%r0, 0x70005}; mov.b64 {_, %r2}, %rd2; mov.b32 {a, b}, %r2; mov.b32 "
               "%r1, {b, a};",
               [](int) { return 0x50007; });
        addRow("b128",
               ".reg .b128 a, b, c; .shared .align 16 .b8 s[512]; mov.u32 %r2, s; mad.lo.u32 %r2, %r0, 16, %r2; "
               "mov.b128 a, {1, 2}; mov.b128 b, {3, 4};"
               "st.shared.b128 [%r2], a; atom.shared.cas.b128 c, [%r2], a, b; atom.shared.cas.b128 c, [%r2], a, a; "
               "ld.shared.u32 %r1, [%r2+8];",
               [](int) { return 4; });
        addRow("signed loads",
               ".local .b8 l[2]; st.local.u16 [l], 0x80ff; ld.local.s8 %r1, [l+1]; ld.local.u8 %r2, l[0]; add.s32 %r1, "
               "%r1, %r2;",
               [](int) { return 127; });
        addRow("lane masks", "mov.u32 %r1, %lanemask_le; popc.b32 %r1, %r1;", [](int lane) { return lane + 1; });
        addRow(
            "addresses in initial values",
            "ld.global.u64 %rd2, [bytes]; ld.u32 %r1, [%rd2]; ld.global.u64 %rd2, [p]; ld.const.u32 %r2, [%rd2]; "
            "add.u32 %r1, %r1, %r2;",
            [](int) { return 50; },
            ".const .u32 c[] = {10, 20, 30}; .global .u64 p = c+8; .global .align 8 .u8 bytes[8] = "
            "{0xFF(generic(c)+4), "
            "0xFF00(generic(c)+4), 0xFF0000(generic(c)+4), 0xFF000000(generic(c)+4)};");
        addRow("isspacep",
               ".shared .u32 s; cvta.shared.u64 %rd2, s; isspacep.shared %p1, %rd2; isspacep.local %p2, %rd2; "
               "isspacep.global %p3, %rd1;"
               "setp.eq.and.u32 %p1, 0, 0, %p1; setp.eq.and.u32 %p2, 0, 0, !%p2; and.pred %p1, %p1, %p2; and.pred %p1, "
               "%p1, %p3; selp.u32 %r1, 1, 0, %p1;",
               [](int) { return 1; });
    }

    static void addControlRows() {
        addRow("brx",
               "list: .branchtargets A, B, C; rem.u32 %r2, %r0, 3; brx.idx %r2, list; A: mov.u32 %r1, 5; bra E; B: "
               "mov.u32 %r1, 6; bra E; C: mov.u32 %r1, 7; E: activemask.b32 %r2; add.u32 %r1, %r1, %r2;",
               [](int lane) { return 4 + lane % 3; });
        addRow("a cold block after the end",
               "setp.lt.u32 %p1, %r0, 9; @%p1 bra COLD; JOIN: activemask.b32 %r1; bra END; COLD: mov.u32 %r2, 0; bra "
               "JOIN; END:",
               [](int) { return -1; });
        addRow("a loop with two entries",
               "mov.u32 %r1, 0; setp.lt.u32 %p1, %r0, 9; @%p1 bra B; A: add.u32 %r1, %r1, 1; B: add.u32 %r1, %r1, 10; "
               "setp.lt.u32 %p2, %r1, 40; @%p2 bra A;",
               [](int lane) { return lane < 9 ? 43 : 44; });
        addRow(
            "registers as parameters", "mov.u32 %r1, 9; setp.gt.u32 %p1, %r0, 3; @%p1 call (%r1), f, (%r0, 4);",
            [](int lane) { return lane > 3 ? lane - 4 : 9; },
            ".func (.reg .u32 d) f(.reg .u32 a, .reg .u32 b) { sub.u32 d, a, b; }");
        addRow("alloca",
               "mov.u32 %r3, 0; L: stacksave.u64 %rd3; alloca.u64 %rd2, 4096, 16; st.local.u32 [%rd2+4092], %r0; "
               "ld.local.u32 %r1, [%rd2+4092]; stackrestore.u64 %rd3;"
               "add.u32 %r3, %r3, 1; setp.lt.u32 %p1, %r3, 200; @%p1 bra L;",
               [](int lane) { return lane; });
        addRow("a wait for the clock",
               "mov.u64 %rd2, %clock64; L: mov.u64 %rd3, %clock64; sub.u64 %rd3, %rd3, %rd2; setp.lt.u64 %p1, %rd3, "
               "9000000; @%p1 bra L; mov.u32 %r1, 1;",
               [](int) { return 1; });
        addRow("hints",
               "prefetch.global.L2 [%rd1+99999]; createpolicy.fractional.L2::evict_last.b64 %rd2, 1.0; "
               "st.global.L2::cache_hint.u32 [%rd1], %r0, %rd2; fence.sc.gpu; ld.global.nc.L1::no_allocate.u32 %r1, "
               "[%rd1];",
               [](int lane) { return lane; });
    }

    static void addWarpRows() {
        addRow("shfl.up in segments", "shfl.sync.up.b32 %r1|%p1, %r0, 3, 0x1800, -1; @!%p1 mov.u32 %r1, -1;",
               [](int lane) { return lane % 8 < 3 ? -1 : lane - 3; });
        addRow("shfl.down", "shfl.sync.down.b32 %r1, %r0, 5, 31, -1;",
               [](int lane) { return lane < 27 ? lane + 5 : lane; });
        addRow("shfl without sync", "shfl.idx.b32 %r1, %r0, 2, 0x101f;", [](int lane) { return lane / 16 * 16 + 2; });
        addRow("masks that differ by lane",
               "setp.lt.u32 %p1, %r0, 8; selp.b32 %r2, 0xff, 0xffffff00, %p1; redux.sync.add.u32 %r1, %r0, %r2;",
               [](int lane) { return lane < 8 ? 28 : 468; });
        addRow("redux.min", "sub.s32 %r2, %r0, 7; redux.sync.min.s32 %r1, %r2, -1;", [](int) { return -7; });
        addRow("ballot", "setp.lt.u32 %p1, %r0, 28; vote.sync.ballot.b32 %r1, !%p1, -1;",
               [](int) { return -(1 << 28); });
        addRow("match",
               "shr.u32 %r2, %r0, 2; match.any.sync.b32 %r1, %r2, -1; match.all.sync.b32 %r3|%p1, %r2, -1; add.u32 "
               "%r1, %r1, %r3; @%p1 trap;",
               [](int lane) { return 15 << (lane & ~3); });
        addRow("elect", "elect.sync _|%p1, -1; selp.u32 %r1, 1, 0, %p1;", [](int lane) { return lane == 0 ? 1 : 0; });
        // Each element is its place in memory, and the lowest byte of each half comes out.
        const QByteArray fragment = ".shared .align 16 .b8 s[512]; mov.u32 %r2, s; mad.lo.u32 %r3, %r0, 16, %r2; "
                                    "mad.lo.u32 %r4, %r0, 0x20002, 0x10000;";
        addRow("stmatrix",
               fragment + "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r3], {%r4}; mad.lo.u32 %r3, %r0, 4, %r2; "
                          "ld.shared.u32 %r1, [%r3];",
               [](int lane) { return lane * 0x20002 + 0x10000; });
        const auto transposed = [](int lane) { return (lane % 4 * 16 + lane / 4) * 0x10001 + 0x80000; };
        addRow("ldmatrix.trans",
               fragment + "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%r3], {0, %r4}; "
                          "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%r5, %r1, %r6, %r7}, [%r3];",
               transposed);
        addRow("movmatrix", fragment + "movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r4;", transposed);
        addRow("cp.async fills with zeros",
               ".shared .align 16 .b8 s[512]; mov.u32 %r2, s; mad.lo.u32 %r2, %r0, 16, %r2; st.global.u32 [%rd1], -1; "
               "rem.u32 %r3, %r0, 5;"
               "cp.async.ca.shared.global [%r2], [%rd1], 4, %r3; cp.async.commit_group; cp.async.commit_group; "
               "cp.async.wait_group 1; ld.shared.u32 %r1, [%r2];",
               [](int lane) { return static_cast<int>((qint64{1} << lane % 5 * 8) - 1); });
        addRow("mbarrier transactions",
               ".shared .b64 m; setp.eq.u32 %p1, %r0, 0; @%p1 mbarrier.init.shared.b64 [m], 32; bar.sync 0; "
               "mbarrier.arrive.expect_tx.shared.b64 _, [m], 2;"
               "mbarrier.test_wait.parity.shared.b64 %p2, [m], 0; @%p2 trap; mbarrier.complete_tx.shared.b64 [m], 2; "
               "mbarrier.try_wait.parity.shared.b64 %p2, [m], 0; selp.u32 %r1, 1, 0, %p2;",
               [](int) { return 1; });
    }

private Q_SLOTS:
    void eachGivesItsResult_data() {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QList<int>>("expected");
        addNameRows();
        addControlRows();
        addWarpRows();
    }

    void eachGivesItsResult() {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, body);
        QFETCH(QList<int>, expected);
        const emulator::Outcome outcome = runBody(body + " st.global.u32 [%rd1], %r1;", 32, before);
        WD_VERIFY_CLEAN(outcome);
        QCOMPARE(elementsOf(outcome.buffers[0]), expected);
    }

    void aBarrierWaitsForTheLastProducerAfterTheFirstHasExited() {
        const emulator::Outcome outcome =
            runBody(".shared .u32 s[96]; mov.u32 %r2, s; mad.lo.u32 %r2, %r0, 4, %r2; setp.lt.u32 %p1, %r0, 32;"
                    "@%p1 bra USE; st.shared.u32 [%r2], %r0; bar.arrive 1, 96; exit;"
                    "USE: bar.sync 1, 96; ld.shared.u32 %r1, [%r2+256]; st.global.u32 [%rd1], %r1;",
                    96);
        WD_VERIFY_CLEAN(outcome);
        QCOMPARE(elementsOf(outcome.buffers[0]).first(32), tabulate(32, [](int lane) { return lane + 64; }));
    }

    void tritonsSoftmaxRuns() {
        constexpr int columns = 1000;
        const QList<float> input = tabulate(3 * columns, [](int index) { return static_cast<float>(index % 17) / 4; });
        const emulator::Outcome outcome =
            runKernel(ptx::parse(readFile(samplePath("triton_softmax.ptx")).value()),
                      {.kernel = "softmax_rows",
                       .grid = {3},
                       .block = {128},
                       .dynamicSharedBytes = 16,
                       .parameters = {bufferOf("out", QList<float>(input.size())), bufferOf("in", input),
                                      scalarOf(columns), scalarOf(qint64{0}), scalarOf(qint64{0})}});
        WD_VERIFY_CLEAN(outcome);
        const QList<float> output = elementsOf<float>(outcome.buffers[0]);
        for (int row = 0; row < 3; ++row) {
            double sum = 0;
            for (const float value : input.sliced(row * columns, columns))
                sum += std::exp(double{value});
            for (int index = row * columns; index < (row + 1) * columns; ++index)
                QVERIFY(std::abs(output[index] * sum / std::exp(double{input[index]}) - 1) < 1e-5);
        }
    }
};

WD_REGISTER_TEST(InstructionsTest)

} // namespace warpdesk::test

#include "instructions_test.moc"

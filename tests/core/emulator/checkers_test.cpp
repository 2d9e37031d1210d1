#include "tests/core/emulator/emulated.h"

namespace warpdesk::test {

/// The edges of each checker. In a body, %r2 has the address of the thread's word of the shared array s, %p1 holds in
/// the first warp and %p2 in the first thread; %r1 is stored in the end. Lines count from 1.
class CheckersTest : public QObject {
    Q_OBJECT

    static void finds(const char* name, const QByteArray& body, const QString& findings) {
        QTest::newRow(name) << body << findings;
    }
    static void passes(const char* name, const QByteArray& body) { finds(name, body, {}); }

    static emulator::Outcome runChecked(const QByteArray& body, const QByteArray& before = {}) {
        return runBody(".shared .u32 s[64]; mov.u32 %r2, s; mad.lo.u32 %r2, %r0, 4, %r2; setp.lt.u32 %p1, %r0, 32;"
                       "setp.eq.u32 %p2, %r0, 0; mov.u32 %r1, 0;\n" +
                           body + " st.global.u32 [%rd1], %r1;",
                       64, before);
    }

    static void addUnwrittenRows() {
        const QByteArray load = "ld.shared.u32 %r3, [%r2];\n";
        passes("an unwritten value that is only computed with",
               load + "add.u32 %r4, %r3, 1; st.shared.u32 [%r2], %r4;");
        passes("a select that drops it", load + "setp.lt.u32 %p3, %r0, 99; selp.u32 %r1, 1, %r3, %p3;");
        finds("a select that takes it", load + "selp.u32 %r1, 1, %r3, %p1;\n", "uninitialized-read 1 3 x32");
        finds("a select that it decides", load + "setp.eq.u32 %p3, %r3, 0; selp.u32 %r1, 1, 2, %p3;",
              "uninitialized-read 1 2 x64");
        finds("a guard that it decides", load + "setp.ne.u32 %p3, %r3, 0; @%p3 mov.u32 %r1, 2;",
              "uninitialized-read 1 2 x64");
        finds("a branch", load + "setp.eq.u32 %p3, %r3, 0;\n@%p3 bra L; L:", "uninitialized-read 1 3 x64");
        passes("a branch that a false condition settles",
               load + "setp.eq.u32 %p3, %r3, 0; setp.gt.u32 %p4, %r0, 99; and.pred %p3, %p3, %p4; @%p3 bra L; L:");
        passes("the written half of a word", "st.shared.u16 [%r2], 5;" + load + "and.b32 %r1, %r3, 0xffff;");
        finds("the other half", "st.shared.u16 [%r2], 5;" + load + "shr.u32 %r1, %r3, 16;",
              "uninitialized-read 1 2 x64");
        finds("by way of local memory", load + ".local .u32 l; st.local.u32 [l], %r3;\nld.local.u32 %r1, [l];",
              "uninitialized-read 1 3 x64");
        finds("by way of a shuffle", "@!%p2 st.shared.u32 [%r2], 1;" + load + "shfl.sync.bfly.b32 %r1, %r3, 1, 31, -1;",
              "uninitialized-read 1 2 x1");
        finds("a lane that has exited", "@%p2 exit; shfl.sync.bfly.b32 %r1, %r0, 1, 31, -1;\n",
              "uninitialized-read 1 2 x1");
        finds("a copy that was not waited for",
              "st.shared.u32 [%r2], 1; cp.async.ca.shared.global [%r2], [%rd1], 4;\nld.shared.u32 %r1, [%r2];\n",
              "uninitialized-read 2 3 x64");
    }

    static void addRaceRows() {
        const QByteArray write = "st.shared.u32 [%r2], %r0;\n";
        const auto read = [](int partner) {
            return "\nxor.b32 %r3, %r2, " + QByteArray::number(4 * partner) + "; ld.shared.u32 %r4, [%r3];";
        };
        finds("between lanes", write + read(1), "data-race 3 1 x64");
        passes("lanes with bar.warp.sync", write + "bar.warp.sync -1;" + read(1));
        finds("warps with bar.warp.sync", write + "bar.warp.sync -1;" + read(32), "data-race 1 3 x64");
        const QByteArray halves = "and.b32 %r5, %r0, 16; shl.b32 %r5, 0xffff, %r5; bar.warp.sync %r5;";
        passes("within half a warp", write + halves + read(8));
        finds("across the halves", write + halves + read(16), "data-race 3 1 x64");
        finds("warps at barriers of their own", write + "selp.u32 %r5, 1, 2, %p1; bar.sync %r5, 32;" + read(32),
              "data-race 3 1 x64");
        passes("neighbouring bytes", "mov.u32 %r3, s; add.u32 %r3, %r3, %r0; st.shared.u8 [%r3], %r0;");
        finds("the same value", "st.shared.u32 [s], 7; ld.shared.u32 %r1, [s];", "warning data-race 1 1 x1");
        passes("atomics",
               "@%p2 st.shared.u32 [s], 0; bar.sync 0; atom.shared.add.u32 %r1, [s], 1; red.shared.max.u32 [s], %r0;");
        finds("an atomic and a plain read",
              "@%p2 st.shared.u32 [s], 0; bar.sync 0; @%p2 red.shared.add.u32 [s], 1;\n@!%p1 ld.shared.u32 %r1, [s];",
              "data-race 2 1 x32");
        const QByteArray barrier = ".shared .b64 m; @%p2 mbarrier.init.shared.b64 [m], 64; bar.sync 0;";
        const QByteArray arrive = "mbarrier.arrive.shared.b64 %rd2, [m];";
        const QByteArray wait = "W: mbarrier.test_wait.shared.b64 %p3, [m], %rd2; @!%p3 bra W;";
        passes("an mbarrier", barrier + write + arrive + wait + read(32));
        finds("a write after the arrival", barrier + arrive + write + wait + read(32), "data-race 1 3 x64");
    }

    static void addProgressRows() {
        finds(
            "an arrival that never comes",
            ".shared .b64 m; @%p2 mbarrier.init.shared.b64 [m], 65; bar.sync 0; mbarrier.arrive.shared.b64 %rd2, [m];\n"
            "W: mbarrier.test_wait.shared.b64 %p3, [m], %rd2; @!%p3 bra W;",
            "deadlock 2 0 x1");
        finds("a wait that reads the clock",
              "W: mov.u64 %rd2, %globaltimer; nanosleep.u32 1000000; ld.volatile.global.u32 %r3, [%rd0]; setp.eq.u32 "
              "%p3, %r3, 0; @%p3 bra W;",
              "deadlock 1 0 x1");
        finds("an empty loop", "L: bra L;", "deadlock 1 0 x1");
        finds("a loop of barriers", "L: bar.sync 0; bra L;", "deadlock 1 0 x1");
        finds("a shuffle against a barrier", "@%p2 bra B; shfl.sync.idx.b32 %r1, %r0, 0, 31, -1;\nB: bar.sync 0;",
              "deadlock 2 1 x1");
        finds("a wait that counts its polls is no deadlock",
              "@%p2 bra SET; W: add.u32 %r1, %r1, 1; ld.global.u32 %r3, [%rd0]; "
              "setp.eq.u32 %p3, %r3, 0; @%p3 bra W; SET: mov.u32 %r1, 1;",
              "data-race 1 1 x64");
        finds("an mbarrier that is not initialised", ".shared .b64 m; mbarrier.arrive.shared.b64 _, [m];",
              "uninitialized-read 1 0 x1");
        finds("part of a warp in movmatrix", "@!%p2 movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r0;",
              "barrier-divergence 1 0 x1");
        finds("a trap", "@!%p1 trap;", "assert 1 0 x1");
        finds("a null function", "mov.u64 %rd2, 0; p: .callprototype _ (); call %rd2, p;", "out-of-bounds 1 0 x1");
        finds("a write to a parameter", "cvta.param.u64 %rd2, out; st.u32 [%rd2], 1;", "out-of-bounds 1 0 x64");
        finds("a wide access at the end",
              "ld.global.v2.u32 {%r3, %r4}, [%rd0+248]; bar.sync 0;\n.shared .align 8 .b8 t[12]; ld.shared.u64 %rd2, "
              "[t+8];",
              "out-of-bounds 2 0 x64");
        finds("a shared address as a global one", "cvt.u64.u32 %rd2, %r2; ld.u32 %r1, [%rd2];",
              "out-of-bounds 1 0 x64");
    }

private Q_SLOTS:
    void eachFindsWhatItShould_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("findings");
        addUnwrittenRows();
        addRaceRows();
        addProgressRows();
    }

    void eachFindsWhatItShould() {
        QFETCH(QByteArray, body);
        QFETCH(QString, findings);
        const emulator::Outcome outcome = runChecked(body);
        QStringList found;
        for (const Finding& finding : outcome.findings)
            found.append(fill("%1%2 %3 %4 x%5", finding.isWarning ? "warning " : "", finding.code,
                              finding.ptxLine - firstBodyLine, std::max(finding.otherPtxLine - firstBodyLine, 0),
                              finding.count));
        QVERIFY2(found.join(", ") == findings, qPrintable(found.join(", ") + '\n' + describe(outcome.findings)));
    }

    void aWarpsBarrierIsSuggestedOnlyIfNoTwoWarpsRace_data() {
        QTest::addColumn<QByteArray>("reads");
        QTest::addColumn<bool>("isWithinWarp");
        const QByteArray partner = "xor.b32 %r3, %r2, 4; ld.shared.u32 %r4, [%r3];";
        QTest::newRow("a lane of the same warp") << partner << true;
        QTest::newRow("the next thread") << QByteArray("setp.lt.u32 %p3, %r0, 63; @%p3 ld.shared.u32 %r4, [%r2+4];")
                                         << false;
        QTest::newRow("another warp in a copy of the line")
            << QByteArray(partner + "\n@!%p1 ld.shared.u32 %r4, [%r2+-128];") << false;
    }

    void aWarpsBarrierIsSuggestedOnlyIfNoTwoWarpsRace() {
        QFETCH(QByteArray, reads);
        QFETCH(bool, isWithinWarp);
        const emulator::Outcome outcome =
            runChecked(".loc 1 5 1\nst.shared.u32 [%r2], %r0;\n.loc 1 6 1\n" + reads, ".file 1 \"race.cu\"\n");
        QVERIFY2(outcome.findings.size() == 1, describe(outcome.findings));
        WD_VERIFY_CONTAINS(outcome.findings[0].message, "Thread 0 reads `s[1]`, which thread 1 wrote on");
        WD_VERIFY_CONTAINS(outcome.findings[0].hint, "Put __syncthreads()");
        QCOMPARE(outcome.findings[0].hint.contains("__syncwarp()"), isWithinWarp);
    }

    void noWarpsBarrierIsSuggestedForTwoWriters() {
        const emulator::Outcome outcome = runChecked("and.b32 %r3, %r2, -8; st.shared.u32 [%r3], %r0;");
        QCOMPARE(outcome.findings.value(0).code, "data-race");
        QVERIFY2(!outcome.findings[0].hint.contains("__syncwarp()"), describe(outcome.findings));
    }

    void dynamicSharedMemoryStartsUnwrittenAndHasTheLaunchsSize() {
        const ptx::Module module =
            kernelAround("ld.shared.u32 %r1, [d+12]; st.global.u32 [%rd0], %r1;", ".extern .shared .u32 d[];");
        const auto findingWith = [&](qint64 bytes) {
            return runKernel(module,
                             {.kernel = "k", .dynamicSharedBytes = bytes, .parameters = {bufferOf("out", QList{0})}})
                .findings.value(0)
                .code;
        };
        QCOMPARE(findingWith(16), "uninitialized-read");
        QCOMPARE(findingWith(12), "out-of-bounds");
    }

    void endlessRecursionOverflowsTheStack() {
        const emulator::Outcome outcome = runBody("call f;", 32, ".func f { call f; }");
        QVERIFY(!outcome.isComplete);
        WD_VERIFY_CONTAINS(outcome.findings.value(0).message, "the stack overflows");
    }
};

WD_REGISTER_TEST(CheckersTest)

} // namespace warpdesk::test

#include "checkers_test.moc"

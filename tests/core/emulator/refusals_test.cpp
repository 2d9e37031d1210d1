#include "core/emulator/program/program.h"
#include "tests/core/emulator/emulated.h"

#include <QRandomGenerator>
#include <QRegularExpression>

namespace warpdesk::test {

class RefusalsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whatCannotRunIsRefusedBeforeTheRun_data() {
        QTest::addColumn<QByteArray>("statement");
        QTest::addColumn<QString>("part");
        const std::initializer_list<std::pair<const char*, const char*>> cases{
            {"tex.1d.v4.f32.s32 {%f0, %f1, %f2, %f3}, [%rd0, {%r0}];", "tex.1d"},
            {"wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 {%f0, %f1, %f2, %f3}, %rd0, %rd0, %r0, 0, 1, 1, 1, "
             "0, 0;",
             "Sparse"},
            {"cp.async.bulk.tensor.3d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes [%r0], [%rd0, {0, 0, "
             "0}], [%r0], {0};",
             "im2col"},
            {"tcgen05.shift.cta_group::1.down [%r0];", "tcgen05.shift"},
            {"tcgen05.mma.ws.cta_group::1.kind::f16 [%r0], %rd0, %rd0, %r0, 1;", "tcgen05.mma.ws"},
            {"multimem.st.global.b32 [%rd0], 1;", "multimem"},
            {"ld.global.sideways.u32 %r1, [%rd0];", ".sideways"},
            {"add.sideways.u32 %r1, %r1, 1;", "sideways"},
            {"atom.global.sideways.add.u32 %r1, [%rd0], 1;", "sideways"},
            {"redux.sync.add.f32 %f1, %f1, -1;", "redux"},
            {"mov.u32 %r16, 1;", "%r16"},
            {"add.u64 %rd2, %r1, 1;", "%r1"},
            {"mov.u32 %r1, 1 / 0;", "1 / 0"},
            {"ld.global.v4.u32 {%r1, %r2}, [%rd0];", "4 registers"},
            {"st.global.u32 [%rd0];", "1 operand"},
            {"bra nowhere;", "label"},
            {"call (%rd2), cudaLaunchDevice, (%rd0);", "cudaLaunchDevice"},
        };
        for (const auto& [statement, part] : cases)
            QTest::newRow(statement) << QByteArray(statement) << part;
    }

    void whatCannotRunIsRefusedBeforeTheRun() {
        QFETCH(QByteArray, statement);
        QFETCH(QString, part);
        const emulator::Outcome outcome = runBody("st.global.u32 [%rd1], 1;\n" + statement, 32,
                                                  ".extern .func (.param .b64 d) cudaLaunchDevice(.param .b64 n);");
        QVERIFY(!outcome.isComplete);
        QVERIFY2(outcome.findings.size() == 1, describe(outcome.findings));
        QCOMPARE(outcome.findings[0].code, "unsupported-instruction");
        QCOMPARE(outcome.findings[0].ptxLine, firstBodyLine + 1);
        WD_VERIFY_CONTAINS(outcome.findings[0].message, part);
        QCOMPARE(elementsOf(outcome.buffers[0]), QList<int>(32));
    }

    void onlyWhatTheKernelReachesCounts() {
        const QByteArray before = ".extern .global .u32 far; .func f { tcgen05.shift.cta_group::1.down [0]; }";
        const emulator::Outcome outcome = runBody("", 32, before);
        WD_VERIFY_CLEAN(outcome);
        QCOMPARE(runBody("call f;", 32, before).findings.value(0).ptxLine, 4);
        WD_VERIFY_CONTAINS(runBody("ld.global.u32 %r1, [far];", 32, before).findings.value(0).message,
                           "another module");
    }

    void aRefusedInstructionIsNotAnalysed() {
        const emulator::Outcome outcome =
            runBody("call f;", 32, ".global .u32 g; .func f { atom.global.add.u32 {}, [g], 1; }");
        WD_VERIFY_CONTAINS(outcome.findings.value(0).message, "should be 1 register");
    }

    void nestingHasALimit() {
        const auto scopes = [](int depth) { return runBody(QByteArray(depth, '{') + QByteArray(depth, '}')); };
        const emulator::Outcome deepest = scopes(256);
        WD_VERIFY_CLEAN(deepest);
        WD_VERIFY_CONTAINS(scopes(257).findings.value(0).message, "more than 256 deep");

        const auto brackets = [](int depth) {
            return runBody("mov.u32 %r1, " + QByteArray(depth, '(') + '1' + QByteArray(depth, ')') + ';');
        };
        const emulator::Outcome bracketed = brackets(200);
        WD_VERIFY_CLEAN(bracketed);
        WD_VERIFY_CONTAINS(brackets(100'000).findings.value(0).message, "is not an operand");
    }

    void registersAndLocalMemoryHaveALimit() {
        QByteArray body = ".reg .v4 .b32 %v<65536>;";
        for (int index = 0; index < 65536; ++index)
            body += "ld.v4.b32 %v" + QByteArray::number(index) + ", [0];";
        WD_VERIFY_CONTAINS(runBody(body).findings.value(0).message, "262144 registers");
        WD_VERIFY_CONTAINS(runBody(".local .b8 l[524289]; st.local.u8 [l], 1;").findings.value(0).message, "512 KiB");
    }

    void instructionsHaveALimit() {
        // The frame around the body has three of its own.
        const emulator::Outcome outcome = runBody(QByteArray("ret;").repeated(emulator::maxInstructions - 2));
        WD_VERIFY_CONTAINS(outcome.findings.value(0).message, "more than the emulator's 2000000 instructions");
    }

    void decodingHeedsAStopAndTheTimeOut() {
        const ptx::Module module =
            kernelAround(QByteArray("tcgen05.shift.cta_group::1.down [0];") + QByteArray("ret;").repeated(9000));
        const emulator::Launch launch{.kernel = "k", .parameters = {bufferOf("out", QList{0})}};
        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(emulator::emulate(module, launch, {.stop = stop.get_token()}).error().kind, ErrorKind::Stopped);
        QCOMPARE(emulator::emulate(module, launch, {.timeout = std::chrono::milliseconds(0)}).error().kind,
                 ErrorKind::TimedOut);
    }

    void aFunctionBehindAPointerIsRefusedOnlyWhenItIsCalled() {
        const QByteArray before = ".func f { tcgen05.shift.cta_group::1.down [0]; }";
        const QByteArray call = "p: .callprototype _ (); mov.u64 %rd2, f; setp.eq.u32 %p1, %r0, 32; @%p1 call %rd2, p;";
        const emulator::Outcome uncalled = runBody(call, 32, before);
        WD_VERIFY_CLEAN(uncalled);
        const emulator::Outcome called = runBody(call, 64, before);
        QVERIFY(!called.isComplete);
        QCOMPARE(called.findings.value(0).code, "unsupported-instruction");
    }

    void aRefusalIsListedOnce() {
        const emulator::Outcome outcome = runBody(QByteArray("tcgen05.shift.cta_group::1.down [0];\n").repeated(300));
        QCOMPARE(outcome.findings.size(), 1);
        QCOMPARE(outcome.findings.first().ptxLine, firstBodyLine);
    }

    void onlyTheFirstRefusalsAreListed() {
        QByteArray body;
        for (int line = 0; line < 300; ++line)
            body += "unknown" + QByteArray::number(line) + ";\n";
        const emulator::Outcome outcome = runBody(body);
        QCOMPARE(outcome.findings.size(), 200);
        QCOMPARE(outcome.findings.last().ptxLine, firstBodyLine + 199);
    }

    /// A crash or a hang fails this. WARPDESK_MUTANTS sets how many are tried.
    void mutatedPtxGivesAVerdict() {
        const ptx::Module& original = emulatorKernels("language.cu");
        const QStringList kernels = original.entryNames();
        QList<std::pair<qsizetype, qsizetype>> tokens;
        for (const auto& match : QRegularExpression(R"([%$.]?\w+|\S)").globalMatch(toString(original.text)))
            tokens.append({match.capturedStart(), match.capturedLength()});
        const QByteArrayList oddities{"",  "-1", "0", "4294967296", "99999999999", "{",     "}",   "(",      "[",   ",",
                                      ";", "_",  "!", ".v4",        ".b128",       ".pred", ".u8", ".local", ".reg"};
        QRandomGenerator random(7);
        QSet<QString> verdicts;
        for (int round = std::max(qEnvironmentVariableIntValue("WARPDESK_MUTANTS"), 600); round > 0; --round) {
            const auto pick = [&](const auto& list) { return list[random.bounded(list.size())]; };
            QByteArray text = original.text;
            for (int edit = 0; edit < 20; ++edit) {
                const auto [at, length] = pick(tokens);
                const auto [from, size] = pick(tokens);
                text.replace(at, length,
                             (edit % 2 == 0 ? pick(oddities) : original.text.mid(from, size)).leftJustified(length));
                text.resize(std::max(text.size(), original.text.size()), ' ');
            }
            const auto outcome = emulator::emulate(
                ptx::parse(text),
                {.kernel = pick(kernels),
                 .block = {40},
                 .parameters = {bufferOf("out", QList<int>(128)), bufferOf("in", QList<int>(128, 3))}},
                {.timeout = std::chrono::milliseconds(20)});
            verdicts.insert(!outcome ? "error" : outcome->findings.isEmpty() ? "clean" : outcome->findings[0].code);
            QVERIFY(!outcome || outcome->isComplete || !outcome->findings.isEmpty());
        }
        QVERIFY2(verdicts.contains({"error", "clean", "unsupported-instruction", "out-of-bounds"}),
                 qPrintable(QDebug::toString(verdicts)));
    }
};

WD_REGISTER_TEST(RefusalsTest)

} // namespace warpdesk::test

#include "refusals_test.moc"

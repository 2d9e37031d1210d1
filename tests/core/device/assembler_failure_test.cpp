#include "tests/core/device/driver_double.h"
#include "tests/doubles/answer_key.h"
#include "tests/support/builds.h"

using namespace warpdesk;
using namespace warpdesk::test;

/// The driver's own failures are in tests/gpu/jit_test.cpp, which CTest also runs against the double.
class AssemblerFailureTest : public QObject {
    Q_OBJECT

    static QByteArray sample(const QString& name) { return *readFile(sourcePath("tests/data/jit/" + name)); }

private Q_SLOTS:
    void explainsPtxas_data() {
        QTest::addColumn<QByteArray>("ptx");
        QTest::addColumn<int>("line");
        QTest::addColumn<QString>("hint");
        const auto changed = [](const char* version, const char* target) {
            return sample("add.ptx").replace("7.0", version).replace("sm_52", target);
        };
        QTest::newRow("unknown-instruction") << sample("unknown-opcode.ptx") << 11 << "\"addd\"";
        QTest::newRow("ptx-too-new") << changed("99.0", "sm_52") << 1 << "a newer toolkit";
        QTest::newRow("unknown-ptx-version") << changed("7.9", "sm_52") << 1 << "gaps";
        QTest::newRow("ptx-too-old") << changed("6.0", "sm_80") << 2 << "to 7.0";
        const auto kernel = [](const char* body) {
            return fill(".version 7.0\n.target sm_80\n.address_size 64\n.entry k() {\n.reg .f32 %f<2>;\n%1\n}\n", body)
                .toUtf8();
        };
        QTest::newRow("ptx-too-old, for an instruction") << kernel("discard.global.L2 [0], 128;") << 6 << "to 7.4";
        QTest::newRow("missing-semicolon") << kernel("mov.f32 %f0, %f1 // copy\n\nret;") << 8 << "before this line";
        QTest::newRow("unknown-name, past the count")
            << kernel("mov.f32 %f2, %f1;") << 6 << "up to %f1 only. Make it %f<3>.";
        QTest::newRow("unknown-name, with two counts")
            << kernel("{ .reg .f32 %f<1>; } mov.f32 %f7, %f1;") << 6 << "No register";
        QTest::newRow("unknown-name, of a label") << kernel("bra DONE;") << 6 << "No label";
        QTest::newRow("operand-mismatch") << kernel("mul.f32 %f0, %f1, 2;") << 6 << "2.0";
        QTest::newRow("target-too-high") << changed("8.0", "sm_90") << 2 << "the build is for sm_80";
        QTest::newRow("target-specific") << changed("8.0", "sm_90a") << 2 << "exactly that GPU";
        QTest::newRow("unresolved-symbol") << sample("unresolved.ptx") << 9 << "helper()";
        QTest::newRow("too-much-shared-memory") << sample("too-much-shared.ptx") << 5 << "even dynamic";
        QTest::newRow("too-much-shared-memory, but dynamic would do")
            << sample("too-much-shared.ptx").replace("1048576", "65536") << 5 << "reaches 163 KiB on sm_80";
        QTest::newRow("non-ascii") << sample("add.ptx").replace("ret;", "ret\xC2\xA0;") << 20 << "plain ASCII";
        if (!realToolkit().emitsX86)
            QTest::newRow("32-bit") << QByteArray(
                                           ".version 7.0\n.target sm_52\n.address_size 32\n.entry k() { ret; }\n")
                                    << 3 << "x64";
    }

    void explainsPtxas() {
        QFETCH(QByteArray, ptx);
        QFETCH(QString, hint);
        const Files files;
        const Build build = buildFile(files.write("k.ptx", ptx), {.architectures = {{80}}});
        QVERIFY2(build.failure == ErrorKind::Rejected, describe(build.diagnostics));
        const QString code = QString(QTest::currentDataTag()).section(',', 0, 0);
        const Diagnostic found = withCode(build.diagnostics, code);
        QVERIFY2(found.hint.contains(hint), describe(build.diagnostics));
        QTEST(found.line, "line");
    }

    void namesOnlyTheCause() {
        const auto codesFor = [](const QByteArray& body) {
            QStringList codes;
            const Build build = buildFile(Files().write("k.ptx", ".entry k() {\n.reg .b32 %r<2>;\n" + body + "\n}\n"));
            for (const Diagnostic& diagnostic : build.diagnostics)
                if (diagnostic.severity == Severity::Error)
                    codes.append(diagnostic.code);
            return codes;
        };
        QCOMPARE(codesFor("add.s32 %r2, %r1, 1;"), QStringList{"unknown-name"});
        QCOMPARE(codesFor("add.s32 %r0, %r1\n%r1;"), QStringList{""});
    }

    void placesBadInlineAssemblyOnItsCudaLine() {
        const Files files;
        const Build build = buildFile(files.write("k.cu", "__global__ void k() {\n    asm volatile(\"addd;\");\n}\n"));
        QCOMPARE(build.diagnostics.value(0).code, "unknown-instruction");
        QCOMPARE(build.diagnostics.value(0).line, 2);
    }

    void aLongJitLogIsNotCutShort() {
        const QByteArray ptx = sample("unknown-opcode.ptx");
        const QString log = QString("ptxas fatal   : One of very many messages\n").repeated(20'000);
        QJsonObject answers = recordedAnswers();
        answers["loads"] = QJsonObject{{answerKey(ptx, {}), QJsonObject{{"code", 218}, {"errorLog", log}}}};
        const Files files;
        const QString recording = files.write("long.json", QJsonDocument(answers).toJson());
        DriverDouble driver(DriverDouble::Variables{{"WARPDESK_DOUBLE_RECORDING", recording.toUtf8()}});
        Log steps;
        const auto assembly = assembleWithDriver(ptx, {}, 0, driver.pipeline.workers, {}, steps);
        QVERIFY(assembly);
        QCOMPARE(assembly->jit->errorLog.size(), log.size());
    }

    void withoutADriverTheJitOffersPtxas() {
        const Build build = buildFile(sourcePath("tests/data/jit/add.ptx"), {.assembler = Assembler::Jit});
        QVERIFY(build.failure == ErrorKind::Missing);
        QVERIFY(build.diagnostics.last().fix == Fix::UsePtxas);
    }
};

WD_REGISTER_TEST(AssemblerFailureTest)
#include "assembler_failure_test.moc"

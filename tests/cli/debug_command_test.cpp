#include "tests/cli/program.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class DebugCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Reply debug(const QString& flags, const char* file = "sums.cu") const {
        return cliJson(
            fill("debug %1 --grid 2 --block 4,2 --arg f32[2,8]=zeros --arg f32[16]=iota --arg 3 %2", file, flags)
                .split(' ', Qt::SkipEmptyParts),
            {}, files_.path({}));
    }

    static QStringList columnOf(const Reply& reply, const char* list,
                                const std::function<QJsonValue(const QJsonValue&)>& pick) {
        QStringList texts;
        for (const QJsonValue entry : reply[list].toArray())
            texts.append(pick(entry).toString());
        return texts;
    }

    Files files_;

private Q_SLOTS:
    void initTestCase() {
        files_.write("parts/twice.cuh", "__device__ float twice(float value) {\n    return 2 * value;\n}\n");
        files_.write("sums.cu", "\xef\xbb\xbf#include \"parts/twice.cuh\"\r\n"
                                "__global__ void sums(float* out, const float* in, int n) {\r\n"
                                "    int i = blockIdx.x * 8 + threadIdx.y * 4 + threadIdx.x;\r\n"
                                "    for (int k = 0; k < n; ++k)\r\n"
                                "        out[i] += twice(in[i]) + k;\r\n"
                                "\r\n"
                                "}\r\n");
    }

    void eachVisitOfALineIsAStop() {
        const Reply reply = debug("--break 5 --at-block 1 --at-thread 2,1 --print k --print out[i]");
        WD_COMPARE_EXIT(reply, 0);
        const QJsonObject last{{"file", "sums.cu"},
                               {"line", 5},
                               {"block", QJsonArray{1, 0, 0}},
                               {"thread", QJsonArray{2, 1, 0}},
                               {"values", QJsonObject{{"k", "2"}, {"out[i]", "57"}}}};
        QCOMPARE(reply["stops"].toArray().size(), 3);
        QCOMPARE(reply["stops"][2].toObject(), last);
        QCOMPARE(reply["diagnostics"].toArray().size(), 0);
    }

    void aLineOfAHeaderGoesByItsName() {
        const Reply reply = debug("--break twice.cuh:2 --at-thread 3 --print value");
        QCOMPARE(columnOf(reply, "stops", [](const QJsonValue& stop) { return stop["values"]["value"]; }),
                 QStringList({"3", "3", "3"}));
    }

    void anElementGoesByNameOrNumber() {
        for (const char* element : {"out[9]", "0[9]", "out[1][1]", "out[1,1]"}) {
            const Reply reply = debug(fill("--who-wrote %1", element));
            QCOMPARE(columnOf(reply, "writes", [](const QJsonValue& write) { return write["value"]; }),
                     QStringList({"18", "37", "57"}));
            QCOMPARE(reply["writes"][0]["thread"].toArray(), QJsonArray({1, 0, 0}));
        }
        QCOMPARE(debug("--who-wrote in[0]")["writes"], QJsonValue(QJsonArray()));
    }

    void whatCannotBeAskedIsNamed_data() {
        QTest::addColumn<QString>("part");
        const std::initializer_list<std::pair<const char*, const char*>> cases{
            {"--print k", "no line to stop at"},
            {"--break 6", "no code on line 6"},
            {"--break other.cu:2", "none of the build's files"},
            {"--break five", "is not a line"},
            {"--break 5 --at-thread 4", "no thread 4,0,0"},
            {"--break 5 --at-block -1", "is not an index"},
            {"--break 5 --print j", "There is no j here"},
            {"--break 5 --print k+", "ends too early"},
            {"--who-wrote out", "is not an element"},
            {"--who-wrote out[16]", "has 16 elements"},
            {"--who-wrote out[0][8]", "out[1][7]"},
            {"--who-wrote n[0]", "no array n"},
            {"--break 5 --device cuda:0", "emulator alone"}};
        for (const auto& [flags, part] : cases)
            QTest::newRow(flags) << part;
    }

    void whatCannotBeAskedIsNamed() {
        QFETCH(QString, part);
        const Reply reply = debug(QTest::currentDataTag());
        WD_COMPARE_EXIT(reply, 2);
        WD_VERIFY_CONTAINS(reply.error()["message"].toString(), part);
    }

    void aDebugBuildThatDiffersIsNamed() {
        files_.write("differs.cu", "__global__ void k(float* out, const float*, int) {\n#ifdef __CUDACC_DEBUG__\n    "
                                   "out[0] = 1;\n#endif\n}\n");
        const Reply reply = debug("--who-wrote out[0]", "differs.cu");
        WD_COMPARE_EXIT(reply, 0);
        QCOMPARE(reply["diagnostics"][0]["code"].toString(), "debug-build-differs");
    }

    void aFaultOnTheWayFailsTheCommand() {
        files_.write("fault.cu", "__global__ void k(float* out, const float*, int n) {\n    out[n * 6] = 1;\n}\n");
        const Reply reply = debug("--break 2 --print n", "fault.cu");
        WD_COMPARE_EXIT(reply, 1);
        QCOMPARE(reply["stops"].toArray().size(), 1);
        QCOMPARE(reply.error()["code"].toString(), "out-of-bounds");
    }

    void tritonsPtxHasRegisters() {
        const QString path = samplePath("triton_softmax.ptx");
        const QByteArray text = readFile(path).value();
        const auto line = text.left(text.indexOf("ret;")).count('\n') + 1;
        const Reply reply =
            cliJson(QStringList{"debug", path} + fill("--grid 1 --block 128 --dynamic-shared 16 --arg f32[8]=zeros "
                                                      "--arg f32[8]=zeros --arg 8 --arg 0 --arg 0 "
                                                      "--break %1 --print %r1 --who-wrote 0[3]",
                                                      line)
                                                     .split(' '));
        WD_COMPARE_EXIT(reply, 0);
        QVERIFY2(reply["stops"][0]["values"]["%r1"].toString().contains(QRegularExpression("^-?[0-9]")), reply.shown());
        QCOMPARE(reply["writes"][0]["value"].toString(), "0.125");
    }
};

WD_REGISTER_TEST(DebugCommandTest)

} // namespace warpdesk::test

#include "debug_command_test.moc"

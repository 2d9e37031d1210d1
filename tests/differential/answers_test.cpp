#include "tests/differential/suites/answers.h"
#include "tests/support/builds.h"

namespace warpdesk::test::differential {

/// The comparison itself must be able to fail.
class AnswersTest : public QObject {
    Q_OBJECT

    static QString judge(std::optional<Tolerance> tolerance, quint32 ours, quint32 theirs, bool keepsValues = false) {
        const auto bytes = [](quint32 value) { return QByteArray(reinterpret_cast<const char*>(&value), 4); };
        const Case tested{.name = "a case", .results = {{.kind = "f32", .count = 1}}, .tolerance = tolerance};
        const Files files;
        const auto answers = readAnswers(files.write("answers.tsv", answerLine(tested, bytes(theirs), keepsValues)));
        return disagreement(tested, bytes(ours), answers.value(tested.name));
    }

private Q_SLOTS:
    void exactResultsAreTheSameBits() {
        QCOMPARE(judge({}, 0x7fffffff, 0x7fffffff), "");
        WD_VERIFY_CONTAINS(judge({}, 0, 0x80000000), "digests differ");
        WD_VERIFY_CONTAINS(judge({}, 0, 0x80000000, true), "is 0, on the GPU 80000000");
        WD_VERIFY_CONTAINS(disagreement({}, {}, {}), "No answer");
    }

    void aColumnMayStartAtAnyByte() {
        const Case tested{.name = "a case", .results = {{.kind = "u16", .count = 1}, {.kind = "u32", .count = 1}}};
        const QByteArray answer = answerLine(tested, QByteArray::fromHex("000000000001"), true).split('\t').first();
        WD_VERIFY_CONTAINS(disagreement(tested, QByteArray(6, 0), answer), "result 1[0] is 0, on the GPU 1000000");
    }

    void tolerancesHaveAnEnd() {
        for (const Tolerance& tolerance :
             {Tolerance{.absolute = 0x1p-21}, Tolerance{.relative = 0x1p-22}, Tolerance{.units = 2}}) {
            QCOMPARE(judge(tolerance, 0x40000002, 0x40000000), "");
            WD_VERIFY_CONTAINS(judge(tolerance, 0x40000003, 0x40000000), "1 difference");
            WD_VERIFY_CONTAINS(judge(tolerance, 0xc0000000, 0x40000000), "1 difference");
            WD_VERIFY_CONTAINS(judge(tolerance, 0x7ffffffe, 0x7fffffff), "1 difference");
            WD_VERIFY_CONTAINS(judge(tolerance, 0x7f7fffff, 0x7f800000), "1 difference");
        }
    }
};

WD_REGISTER_TEST(AnswersTest)

} // namespace warpdesk::test::differential

#include "answers_test.moc"

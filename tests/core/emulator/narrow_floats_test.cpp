#include "tests/core/emulator/emulated.h"

#include <QRandomGenerator>

namespace warpdesk::test {

/// Blackwell's arithmetic, against what the toolkit does on a GPU without it.
class NarrowFloatsTest : public QObject {
    Q_OBJECT

    static constexpr int pairs = 4096;
    static constexpr int resultsPerPair = 10;

    /// Ties and their neighbours in the narrow formats' range, then the ends of f32's, then any bits.
    static QList<quint32> operands() {
        QRandomGenerator random(5);
        return tabulate(2 * pairs, [&](quint32 index) {
            const quint32 sign = random.generate() & 0x8000'0000;
            if (index < pairs)
                return sign | (0x3c00'0000 + (index / 3 % 448 << 18) + (index % 3) - 1);
            if (index < pairs + 512)
                return sign | ((index % 2 * 0x7e80'0000) + (index / 2 % 5 << 22) + (index / 10 % 2));
            return random.generate();
        });
    }

private Q_SLOTS:
    void instructionsAgreeWithSoftware_data() {
        QTest::addColumn<QByteArrayList>("marks");
        QTest::newRow("convert") << QByteArrayList{"e2m1x2.f32",   "e2m3x2.f32",   "e3m2x2.f32",    "ue8m0x2.f32",
                                                   "f16x2.e2m1x2", "f16x2.e3m2x2", "bf16x2.ue8m0x2"};
        QTest::newRow("compute") << QByteArrayList{"fma.rn.f32x2", "add.rz.f32x2", "mul.rp.f32x2"};
    }

    void instructionsAgreeWithSoftware() {
        QFETCH(QByteArrayList, marks);
        const QList<quint32> values = operands();
        QList<QList<quint32>> results;
        for (const char* architecture : {"sm_100a", "sm_90"}) {
            const ptx::Module& module = emulatorKernels("narrow_floats.cu", architectureBuild(architecture));
            for (const QByteArray& mark : std::as_const(marks))
                QVERIFY2(module.text.contains(mark) == results.isEmpty(), mark);
            const emulator::Outcome outcome =
                runKernel(module, {.kernel = QTest::currentDataTag(),
                                   .grid = {pairs / 128},
                                   .block = {128},
                                   .parameters = {bufferOf("out", QList<quint32>(qsizetype{pairs} * resultsPerPair)),
                                                  bufferOf("in", values)}});
            WD_VERIFY_CLEAN(outcome);
            results.append(elementsOf<quint32>(outcome.buffers[0]));
        }
        for (qsizetype index = 0; index < results[0].size(); ++index) {
            const qsizetype first = index / resultsPerPair * 2;
            QVERIFY2(results[0][index] == results[1][index],
                     qPrintable(QString::asprintf("Result %d from %x and %x is %x, in software %x.",
                                                  static_cast<int>(index % resultsPerPair), values[first],
                                                  values[first + 1], results[0][index], results[1][index])));
        }
    }
};

WD_REGISTER_TEST(NarrowFloatsTest)

} // namespace warpdesk::test

#include "narrow_floats_test.moc"

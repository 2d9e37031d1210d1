// Triton's kernels from tests/data/triton/kernels.py, against their formulas. WARPDESK_TRITON_PTX names a folder with
// all that the script makes, in place of the few that are kept here.
#include "tests/core/emulator/emulated.h"

#include <QDir>
#include <QFloat16>
#include <QRandomGenerator>

#include <numeric>

namespace warpdesk::test {
namespace {

constexpr int tritonSize = 256;

/// Random halves from -2 to 2, which every format holds exactly.
struct ExactMatrix {
    ExactMatrix(int rows, int width, quint32 seed) : columns(width) {
        QRandomGenerator random(seed);
        steps = tabulate(rows * width, [&](int) { return random.bounded(-4, 5); });
    }

    [[nodiscard]] double at(int row, int column) const { return steps[(row * columns) + column] / 2.0; }

    [[nodiscard]] emulator::Launch::Parameter storedAs(const QString& format) const {
        const auto each = [&](auto encode, int perElement = 1) {
            return bufferOf(format, tabulate(static_cast<int>(steps.size()) / perElement, encode));
        };
        const auto e2m1 = [&](int index) { return std::abs(steps[index]) + (steps[index] < 0 ? 8 : 0); };
        constexpr std::array e4m3{0x00, 0x30, 0x38, 0x3c, 0x40};
        if (format == "fp4")
            return each([&](int index) { return static_cast<quint8>(e2m1(2 * index) | e2m1((2 * index) + 1) << 4); },
                        2);
        if (format == "fp8")
            return each([&](int index) { return static_cast<quint8>(e4m3[e2m1(index) % 8] | (e2m1(index) & 8) << 4); });
        if (format == "tf32")
            return each([&](int index) { return static_cast<float>(steps[index]) / 2; });
        return each([&](int index) { return qfloat16(static_cast<float>(steps[index]) / 2); });
    }

    int columns = 0;
    QList<int> steps;
};

QList<float> causalAttention(const ExactMatrix& queries, const ExactMatrix& keys, const ExactMatrix& values) {
    QList<float> out;
    for (int row = 0; row < tritonSize; ++row) {
        QList<double> sums(values.columns);
        double weight = 0;
        for (int other = 0; other <= row; ++other) {
            double score = 0;
            for (int feature = 0; feature < keys.columns; ++feature)
                score += queries.at(row, feature) * keys.at(other, feature);
            weight += std::exp2(score / 8);
            for (int feature = 0; feature < values.columns; ++feature)
                sums[feature] += std::exp2(score / 8) * values.at(other, feature);
        }
        for (const double sum : std::as_const(sums))
            out.append(static_cast<float>(sum / weight));
    }
    return out;
}

} // namespace

class TritonTest : public QObject {
    Q_OBJECT

    static void addRows(bool isAttention) {
        QTest::addColumn<QString>("path");
        const QDir folder(qEnvironmentVariable("WARPDESK_TRITON_PTX", sourcePath("tests/data/triton")));
        for (const QFileInfo& file : folder.entryInfoList({"*_sm*.ptx"}))
            if (file.baseName().startsWith("attention") == isAttention)
                QTest::newRow(qPrintable(file.baseName())) << file.filePath();
    }

    /// The result is the last of the buffers.
    static QList<float> runTriton(const QString& path, Dim3 grid, const Parameters& inputs, int results) {
        const ptx::Module module = ptx::parse(readFile(path).value());
        const QByteArrayList header = module.text.left(40).split(' ');
        const int blocks = path.contains("clustered") ? 2 : 1;
        grid.x *= blocks;
        const emulator::Outcome outcome = runKernel(
            module,
            {.kernel = module.entryNames().first(),
             .grid = grid,
             .block = {32 * header[1].toInt()},
             .dynamicSharedBytes = header[3].toInt(),
             .parameters = inputs + Parameters{bufferOf("out", QList<float>(results)), scalarOf(tritonSize),
                                               bufferOf("scratch", QList<char>(1 << 16)), scalarOf(qint64{0})}});
        if (!outcome.isComplete || !outcome.findings.isEmpty())
            QTest::qFail(describe(outcome.findings), __FILE__, __LINE__);
        return elementsOf<float>(outcome.buffers.value(inputs.size()));
    }

private Q_SLOTS:
    void productsAreExact_data() { addRows(false); }
    void productsAreExact() {
        QFETCH(QString, path);
        const QString kind = QFileInfo(path).baseName().section('_', 0, 0);
        const QString format = QFileInfo(path).baseName().section('_', 1, 1);
        const ExactMatrix a(tritonSize, tritonSize, 1);
        const ExactMatrix b(tritonSize, tritonSize, 2);
        Parameters inputs{a.storedAs(format), b.storedAs(format)};
        const auto exponentAt = [&](int index) { return kind == "scaled" ? (index * index % 7 % 3) - 1 : 0; };
        const auto scales = tabulate(tritonSize * tritonSize / 32,
                                     [&](int index) { return static_cast<quint8>(127 + exponentAt(index)); });
        if (kind == "scaled")
            inputs += Parameters{bufferOf("a_scales", scales), bufferOf("b_scales", scales)};
        const auto scaledRowsOf = [&](const ExactMatrix& matrix, bool transposes) {
            return tabulate(tritonSize * tritonSize, [&](int index) {
                const auto [row, term] = std::div(index, tritonSize);
                return std::ldexp(transposes ? matrix.at(term, row) : matrix.at(row, term), exponentAt(index / 32));
            });
        };
        const QList<double> rows = scaledRowsOf(a, false);
        const QList<double> columns = scaledRowsOf(b, kind == "product");
        const QList<float> expected = tabulate(tritonSize * tritonSize, [&](int index) {
            const double* row = &rows[index - (index % tritonSize)];
            return static_cast<float>(
                std::inner_product(row, row + tritonSize, &columns[index % tritonSize * tritonSize], 0.0));
        });
        const QMap<QString, Dim3> grids{
            {"product", {4, 4}}, {"boxed", {2, 4}}, {"specialised", {2, 4}}, {"clustered", {1, 2}}};
        QCOMPARE(runTriton(path, grids.value(kind, {2, 2}), inputs, tritonSize * tritonSize), expected);
    }

    void attentionIsRight_data() { addRows(true); }
    void attentionIsRight() {
        QFETCH(QString, path);
        const int width = QFileInfo(path).baseName().startsWith("attention_sm") ? 32 : 64;
        const ExactMatrix queries(tritonSize, width, 1);
        const ExactMatrix keys(tritonSize, width, 2);
        const ExactMatrix values(tritonSize, width, 3);
        const QList<float> actual =
            runTriton(path, {tritonSize / (2 * width)},
                      {queries.storedAs("f16"), keys.storedAs("f16"), values.storedAs("f16")}, tritonSize * width);
        // The kernel rounds each share to f16.
        QVERIFY(std::ranges::equal(actual, causalAttention(queries, keys, values),
                                   [](float ours, float exact) { return std::abs(ours - exact) < 2e-3; }));
    }
};

WD_REGISTER_TEST(TritonTest)

} // namespace warpdesk::test

#include "triton_test.moc"

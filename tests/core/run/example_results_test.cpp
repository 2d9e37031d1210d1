// Every example in every grouping that it takes, against its formula in double precision. CTest runs it on the
// emulator and on a GPU; OpenCL C runs on the first OpenCL device.
#include "core/launch/signature/tensor_map_text.h"
#include "core/project_file/examples.h"
#include "tests/support/runs.h"

#include <cmath>
#include <numeric>

using namespace warpdesk;
using namespace warpdesk::test;

using Values = QList<double>;

struct ExampleReference {
    int result = 0;                                         ///< The argument that holds it.
    std::function<Values(const QList<Values>& in)> compute; ///< From the arguments; a scalar is one value.
    double tolerance = 0;                                   ///< Relative.
    bool takesAutomatic = true; ///< False where the code assumes a block that no directive tells.
};

namespace {

template <typename Formula>
auto eachOf(int argument, Formula formula) {
    return [=](const QList<Values>& in) {
        return sequence(static_cast<int>(in[argument].size()), [&](int i) { return formula(in, i); });
    };
}

double matrixProduct(const QList<Values>& in, int i) {
    const auto n = static_cast<int>(in[0][0]);
    double sum = 0;
    for (int k = 0; k < n; ++k)
        sum += in[1][i / n * n + k] * in[2][k * n + i % n];
    return sum;
}

Values smoothed(const QList<Values>& in) {
    constexpr int length = 72;
    Values data = in[0];
    for (qsizetype row = 0; row < data.size(); row += length)
        for (int step = 0; step < in[1][0] * length; ++step)
            data[row + step % length] = (data[row + step % length] + data[row + (step + 1) % length]) / 2;
    return data;
}

double commonestDigit(const QList<Values>& in, int row) {
    const auto n = static_cast<int>(in[2][0]);
    QList<int> counts(16);
    for (const double value : in[0].mid(row * n, n))
        ++counts[static_cast<qint64>(value) & 15];
    return static_cast<double>(std::ranges::max_element(counts) - counts.begin());
}

Values softmaxOfRows(const QList<Values>& in) {
    const auto columns = static_cast<qsizetype>(in[2][0]);
    Values out;
    for (qsizetype start = 0; start < in[1].size(); start += columns) {
        Values row = in[1].mid(start, columns);
        std::ranges::transform(row, row.begin(), [](double x) { return std::exp(x); });
        const double sum = std::reduce(row.begin(), row.end());
        for (const double x : std::as_const(row))
            out.append(x / sum);
    }
    return out;
}

QMap<QString, ExampleReference> referencesByKernel() {
    const ExampleReference copy{1, [](const auto& in) { return in[0]; }};
    const ExampleReference transposed{1,
                                      eachOf(0,
                                             [](const auto& in, int i) {
                                                 const auto n = static_cast<int>(in[2][0]);
                                                 return in[0][i % n * n + i / n];
                                             }),
                                      0, false};
    return {
        {"saxpy", {3, eachOf(3, [](const auto& in, int i) { return in[1][0] * in[2][i] + in[3][i]; })}},
        {"copy_scalar", copy},
        {"copy_vector", copy},
        {"transpose<0>", transposed},
        {"transpose<1>", transposed},
        {"sum", {1, [](const auto& in) { return Values{std::reduce(in[0].begin(), in[0].end())}; }}},
        {"sgemm", {3, eachOf(3, matrixProduct), 1e-5}},
        {"hgemm", {3, eachOf(3, matrixProduct), 1e-4, false}},
        {"hopper_gemm", {3, eachOf(3, matrixProduct), 1e-4, false}},
        {"plain", {3, eachOf(3, matrixProduct), 1e-5, false}},
        {"tiled", {3, eachOf(3, matrixProduct), 1e-5, false}},
        {"smooth", {0, smoothed, 1e-5}},
        {"commonest", {1, eachOf(1, commonestDigit)}},
        {"blend", {1, eachOf(1, [](const auto& in, int i) { return 0.1 * in[0][i] + 0.9 * in[1][i]; }), 1e-6}},
        {"reverse", {1, eachOf(1, [](const auto& in, int i) { return in[0][i ^ 255]; }), 0, false}},
        {"differences", {1, eachOf(1, [](const auto& in, int i) { return in[0].value(i + 1, in[0][i]) - in[0][i]; })}},
        {"scale", {0, eachOf(0, [](const auto& in, int i) { return in[0][i] * in[1][0]; })}},
        {"softmax_rows", {0, softmaxOfRows, 1e-5}}};
}

Values firstValuesOf(const QString& argument) {
    if (const auto map = TensorMapText::parse(argument))
        return firstValuesOf(map->tensor);
    if (!namesBuffer(argument))
        return {argument.toDouble()};
    const BufferSpec buffer = parseBuffer(argument).value();
    return valuesOf(Array{buffer.type, {buffer.count}, generate(buffer)});
}

} // namespace

class ExampleResultsTest : public QObject {
    Q_OBJECT

    Bench bench_;
    Bench openCl_{"opencl:0"};

private Q_SLOTS:
    void initTestCase() {
        if (!bench_.problem().isEmpty())
            QSKIP(bench_.problem());
    }

    void isRightInEachGrouping_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<LaunchSpec>("launch");
        for (Example example : examples()) {
            // The planted bugs have no right result, so they run as their comments mend them.
            example.text.replace("// The mend: a __syncthreads() here.", "__syncthreads();");
            example.text.replace("CONSUMERS * 128", "CONSUMERS * 4");
            example.text.replace("b[col * n + k0 + y]", "b[(k0 + y) * n + col]");
            if (example.file == "out_of_bounds.cu")
                example.text.replace("if (i < n)", "if (i + 1 < n)");
            for (const LaunchSpec& launch : std::as_const(example.plans.launches))
                QTest::newRow(qPrintable(example.file + ' ' + launch.kernel)) << example.file << example.text << launch;
        }
        QTest::newRow("triton_softmax.ptx")
            << "triton_softmax.ptx" << readFile(samplePath("triton_softmax.ptx")).value()
            << LaunchSpec{.kernel = "softmax_rows",
                          .size = Dim3{64 * 128},
                          .block = Dim3{128},
                          .dynamicSharedBytes = 16,
                          .arguments = {"f32[64,1000]=zeros", "f32[64,1000]=random:1", "1000", "0", "0"}};
    }

    void isRightInEachGrouping() {
        QFETCH(QString, file);
        QFETCH(QByteArray, text);
        QFETCH(LaunchSpec, launch);
        Bench& bench = languageOf(file) == Language::OpenCl ? openCl_ : bench_;
        if (!bench.problem().isEmpty())
            QSKIP(bench.problem());
        const ExampleReference reference = referencesByKernel().value(launch.kernel);
        QVERIFY2(reference.compute, "This kernel has no reference yet.");
        QList<Values> inputs;
        for (const QString& argument : std::as_const(launch.arguments))
            inputs.append(firstValuesOf(argument));
        const Values expected = reference.compute(inputs);

        launch.checks = Checks::Bounds;
        launch.block = launch.block.value_or(Dim3{96});
        const BuildOptions options{.architectures = file.startsWith("hopper")
                                                        ? QList{Architecture::parse("sm_90a").value()}
                                                        : QList<Architecture>(),
                                   .compiler = Compiler::Nvrtc};
        const auto check = [&](const char* grouping, const LaunchSpec& grouped) {
            const Run run = bench.run({bench.onDevice({file, text, false, {}, options}), grouped, {}, false});
            const auto isClose = [&](double a, double b) {
                return std::abs(a - b) <= reference.tolerance * std::abs(b);
            };
            if (!run.ok() || !std::ranges::equal(valuesOf(run, reference.result), expected, isClose))
                QTest::qFail(grouping + (" is wrong. " + describe(run.diagnostics)), __FILE__, __LINE__);
            return run.geometry.value_or(Geometry()).grid;
        };
        LaunchSpec explicitly = launch;
        explicitly.size.reset();
        explicitly.grid = check("The implicit grouping", launch);
        check("The explicit grouping", explicitly);
        launch.block.reset();
        if (reference.takesAutomatic)
            check("The automatic grouping", launch);
    }
};

WD_REGISTER_TEST(ExampleResultsTest)
#include "example_results_test.moc"

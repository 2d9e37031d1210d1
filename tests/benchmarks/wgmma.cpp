// The Hopper example's product of 512 x 512 matrices on the emulator, against a plain C++ loop with bounds checks.
#include "core/launch/signature/tensor_map_text.h"
#include "tests/benchmarks/cost.h"
#include "tests/core/emulator/emulated.h"

#include <QCoreApplication>
#include <QFloat16>

#include <cstdio>

namespace warpdesk::test {
namespace {

constexpr int size = 512;
constexpr double boundsTarget = 3;
constexpr double allTarget = 8;

/// Over all threads.
[[gnu::noinline]] void multiplyPlainly(const std::vector<float>& a, const std::vector<float>& b,
                                       std::vector<float>& c) {
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t column = 0; column < size; ++column) {
            float sum = 0;
            for (std::size_t term = 0; term < size; ++term)
                sum += a.at((row * size) + term) * b.at((term * size) + column);
            c.at((row * size) + column) = sum;
        }
    }
}

emulator::Launch launchOn(const QString& kernel, const QList<float>& values) {
    const emulator::Launch::Parameter map{"map", QByteArray(TensorMap::bytes, 0)};
    emulator::Launch launch{.kernel = kernel,
                            .grid = {size / 64, size / 128},
                            .block = {384},
                            .parameters = {scalarOf(size), map, map, bufferOf("C", QList<float>(values.size()))}};
    for (const auto& [parameter, box, swizzle] : {std::tuple(1, "[128,32]", "64"), {2, "[32,64]", "128"}}) {
        launch.parameters.append(bufferOf("factor", QList<qfloat16>(values.begin(), values.end())));
        launch.parameters.last().pointer = PointerPlace{parameter};
        const TensorMapText text{{}, {{"box", box}, {"swizzle", swizzle}}};
        launch.tensorMaps.append({parameter, 0, tensorMapOf(text, ElementType::F16, {size, size}).value()});
    }
    return launch;
}

bool meetsTargets() {
    const Build build = buildFile(sourcePath("resources/examples/hopper_gemm.cu"), architectureBuild("sm_90a"));
    const QList<float> values = tabulate(size * size, [](int index) { return static_cast<float>(index % 7) - 3; });
    const std::vector<float> factor(values.begin(), values.end());
    std::vector<float> product(factor.size());
    emulator::Launch launch = launchOn(build.module->entryNames().first(), values);
    QList<double> plain;
    QMap<Checks, QList<double>> emulated;
    for (int round = 0; round < 7; ++round) {
        plain.append(costOf([&] { multiplyPlainly(factor, factor, product); }).processor);
        for (const Checks checks : {Checks::Bounds, Checks::All}) {
            launch.checks = checks;
            emulator::Outcome outcome;
            emulated[checks].append(costOf([&] { outcome = runKernel(*build.module, launch); }).processor);
            if (!outcome.findings.isEmpty() || !std::ranges::equal(elementsOf<float>(outcome.buffers[3]), product))
                qFatal("The product is wrong. %s", describe(outcome.findings).constData());
        }
    }
    const double bounds = median(emulated[Checks::Bounds]) / median(plain);
    const double all = median(emulated[Checks::All]) / median(plain);
    std::printf("Plain C++: %.0f ms. Bounds alone: %.1fx (target %.0fx). All checks: %.1fx (target %.0fx).\n",
                median(plain) * 1e3, bounds, boundsTarget, all, allTarget);
    return bounds <= boundsTarget && all <= allTarget;
}

} // namespace
} // namespace warpdesk::test

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return warpdesk::test::meetsTargets() ? 0 : 1;
}

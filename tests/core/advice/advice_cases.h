#pragma once

#include "core/advice/advice.h"
#include "core/run/counted_run.h"
#include "tests/support/runs.h"

#include <QRegularExpression>

namespace warpdesk::test {

/// A kernel of tests/data/advice/kernels.cu, whose line with the advice's code in a comment should get that advice.
struct AdviceCase {
    QString code;
    LaunchSpec launch;
    std::optional<LaunchSpec> followedLaunch; ///< For advice on the launch, which only a GPU gives.

    [[nodiscard]] static QString path() { return sourcePath("tests/data/advice/kernels.cu"); }

    [[nodiscard]] int line() const {
        const QString source = toString(readFile(path()).value());
        const qsizetype comment = source.indexOf(QRegularExpression(fill(R"([;{] // .*\b%1\b)", code)));
        return static_cast<int>(source.first(comment).count('\n')) + 1;
    }

    [[nodiscard]] RunRequest request(const Bench& bench, bool isFollowed) const {
        BuildOptions options{.architectures = {{90}}};
        options.compile.macros = {fill("FOLLOWED=%1", isFollowed ? 1 : 0)};
        return {bench.onDevice(requestForFile(path(), options).value()),
                isFollowed ? followedLaunch.value_or(launch) : launch};
    }
};

/// Matrices have `side` rows and columns, and the other kernels `side` blocks.
[[nodiscard]] inline QList<AdviceCase> adviceCases(int side) {
    const QString square = fill("f32[%1,%1]", side);
    const QStringList matrices{toString(side), square + "=random:1", square};
    const auto floats = [side](int perThread) { return fill("f32[%1]=random:1", side * 256 * perThread); };
    const auto inBlocks = [](const char* kernel, Dim3 grid, Dim3 block, const QStringList& arguments) {
        return LaunchSpec{.kernel = kernel, .grid = grid, .block = block, .arguments = arguments};
    };
    const QStringList scaled{toString(side * side), square + "=random:1", square};
    return {
        {"uncoalesced", inBlocks("uncoalesced", {side / 32, side / 8}, {32, 8}, matrices)},
        {"bank-conflicts", inBlocks("conflicts", {side / 32, side / 32}, {32, 8}, matrices)},
        {"spill", inBlocks("spills", {side}, {256}, {"64", floats(96)})},
        {"local-array",
         inBlocks("localArray", {side}, {256}, {"256", fill("u32[%1]=iota", side * 256), fill("u32[%1]", side * 256)})},
        {"double-arithmetic", inBlocks("doubles", {side}, {256}, {"256", floats(1)})},
        {"idle-lanes", inBlocks("idleLanes", {side}, {256}, {"1024", floats(1)})},
        {"small-grid", inBlocks("scale", {8}, {256}, scaled), inBlocks("scale", {2048}, {256}, scaled)},
        {"small-block", inBlocks("scale", {16384}, {32}, scaled), inBlocks("scale", {2048}, {256}, scaled)},
    };
}

[[nodiscard]] inline QList<Advice> adviceOn(const Run& run, Bench& bench) {
    Log log;
    const Disassembly code = sassOfRun(run, {bench.environment, bench.pipeline}, log);
    return adviceAfter(run, code.find(run.symbol));
}

} // namespace warpdesk::test

#pragma once

#include "core/emulator/single_launch.h"
#include "core/ptx/source_map.h"
#include "core/run/finding_words.h"
#include "tests/support/builds.h"

/// Checks that an Outcome is complete and has no finding, and shows the findings if not.
#define WD_VERIFY_CLEAN(outcome)                                                                                       \
    QVERIFY2((outcome).isComplete && (outcome).findings.isEmpty(), ::warpdesk::test::describe((outcome).findings))

namespace warpdesk::test {

using Parameters = QList<emulator::Launch::Parameter>;

/// The PTX of a file in tests/data/emulator. Each file is built once for each set of options.
[[nodiscard]] const ptx::Module& emulatorKernels(const QString& name, const BuildOptions& options = {});
/// A row for each `KERNEL(name)` of such a file, with the code that its comment "finds", and the lines of that comment
/// and of any that says "with".
void addMarkedKernelRows(const QString& name);
[[nodiscard]] BuildOptions architectureBuild(const char* architecture);
[[nodiscard]] BuildOptions debugBuild();
[[nodiscard]] BuildOptions x86Build();

/// A module whose kernel "k" has this body. Before it, %rd0 holds its one parameter, %r0 the thread's x and %rd1 the
/// address of that thread's word. %r, %rd, %f and %p go up to 15. The body starts on line `firstBodyLine`, plus the
/// lines of `before`.
[[nodiscard]] ptx::Module kernelAround(const QByteArray& body, const QByteArray& before = {});
constexpr int firstBodyLine = 7;
/// Runs such a kernel in one block, on a buffer of zeros with a word for each thread.
[[nodiscard]] emulator::Outcome runBody(const QByteArray& body, int threads = 32, const QByteArray& before = {});

/// Each finding gets its words as `message` and `hint`.
/// An Error becomes a finding with the code "error", so that a failed check shows it.
[[nodiscard]] emulator::Outcome runKernel(const ptx::Module& module, emulator::Launch launch);

template <typename Element>
[[nodiscard]] emulator::Launch::Parameter bufferOf(const QString& name, const QList<Element>& values) {
    return {
        name, {reinterpret_cast<const char*>(values.constData()), values.size() * qsizetype{sizeof(Element)}}, true};
}
template <typename Value>
[[nodiscard]] emulator::Launch::Parameter scalarOf(Value value) {
    return {{}, {reinterpret_cast<const char*>(&value), sizeof value}};
}
template <typename Element = int>
[[nodiscard]] QList<Element> elementsOf(const QByteArray& bytes) {
    const auto* first = reinterpret_cast<const Element*>(bytes.constData());
    return {first, first + bytes.size() / sizeof(Element)};
}
template <typename ValueAt>
[[nodiscard]] auto tabulate(int count, const ValueAt& valueAt) {
    QList<std::decay_t<decltype(valueAt(0))>> values;
    for (int index = 0; index < count; ++index)
        values.append(valueAt(index));
    return values;
}

[[nodiscard]] QByteArray describe(const QList<Finding>& findings);

} // namespace warpdesk::test

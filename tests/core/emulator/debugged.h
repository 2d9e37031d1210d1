#pragma once

#include "core/emulator/debug/debugger.h"
#include "tests/core/emulator/emulated.h"

namespace warpdesk::test {

/// A launch under the debugger, in this process. Its buffers are shown as f32. A call that fails ends the test program.
class Debugged {
public:
    /// With no file, the lines are those of the PTX.
    Debugged(const ptx::Module& module, const emulator::Launch& launch, const QString& file = {})
        : loaded_(module, memory_), file_(file) {
        emulator::Execution execution{launch.kernel, launch.grid, launch.block, launch.dynamicSharedBytes};
        execution.cluster = launch.cluster;
        emulator::Debugger::Setting setting{.ownFiles = file.isEmpty() ? QStringList() : QStringList{file}};
        for (const emulator::Launch::Parameter& parameter : launch.parameters) {
            execution.parameters.append({parameter.name, parameter.bytes});
            if (!parameter.isBuffer)
                continue;
            const quint64 address = known(memory_.allocate(parameter.name, parameter.bytes.size()));
            std::memcpy(memory_.bytesAt(address).data(), parameter.bytes.constData(), parameter.bytes.size());
            execution.parameters.last().bytes = scalarOf(address).bytes;
            setting.buffers.append({parameter.name, ElementType::F32, {parameter.bytes.size() / 4}});
        }
        debugger = known(emulator::Debugger::open(loaded_, execution, setting));
    }

    const DebugStop& move(const DebugMove& move) { return stop = known(debugger->move({stop.place, move, view})); }
    const DebugStop& goTo(const DebugPlace& place) {
        stop.place = place;
        return move({});
    }
    const DebugStop& goToVisit(qint64 block, int thread, int line = 0, qint64 visit = 1) {
        stop.place = {{}, block, thread};
        return move({.motion = Motion::ToVisit, .line = {file_, line}, .visit = visit});
    }
    [[nodiscard]] int line() const { return stop.frames.value(stop.frame).at.line; }
    /// For the stop's thread.
    [[nodiscard]] QString valueOf(const QString& expression) {
        const DebugStop watched =
            known(debugger->move({stop.place, {}, {.frame = view.frame, .watches = {expression}}}));
        return watched.variables.value(0).values.value(stop.place.thread % 32);
    }

    template <typename Value>
    [[nodiscard]] static Value known(Result<Value> result) {
        if (!result)
            qFatal("%s", qPrintable(result.error().text()));
        return std::move(*result);
    }

private:
    emulator::AddressSpace memory_{64};
    emulator::LoadedModule loaded_;
    QString file_;

public:
    std::unique_ptr<emulator::Debugger> debugger;
    DebugStop stop{.place = {{.step = -1}}};
    DebugView view;
};

/// The kernels of tests/data/debug/kernels.cu, as its `main` launches them.
struct DebugKernels {
    [[nodiscard]] static QString path() { return sourcePath("tests/data/debug/kernels.cu"); }
    [[nodiscard]] static const ptx::Module& module() { return emulatorKernels("../debug/kernels.cu", debugBuild()); }
    [[nodiscard]] static emulator::Launch launch(const QString& kernel) {
        const QList<float> in = tabulate(256, [](int index) { return (static_cast<float>(index * 7 % 23) / 4) - 2; });
        return {kernel, {2}, {64}, 0, {bufferOf("out", QList<float>(128)), bufferOf("in", in), scalarOf(2)}};
    }
    [[nodiscard]] static int lineOf(const char* text) {
        const QByteArray source = readFile(path()).value();
        return static_cast<int>(source.left(source.indexOf(text)).count('\n')) + 1;
    }
};

} // namespace warpdesk::test

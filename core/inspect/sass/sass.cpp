#include "core/inspect/sass/sass.h"

#include "core/inspect/binary/cubin.h"
#include "core/inspect/sass/sass_text.h"
#include "core/os/scratch_folder.h"
#include "core/toolchain/toolchain.h"

#include <algorithm>
#include <future>

namespace warpdesk {

QString SassLine::opcode() const {
    return kind == Kind::Label ? QString() : text.section(' ', text.startsWith('@') ? 1 : 0).section(' ', 0, 0);
}

const SassFunction* Disassembly::find(const QString& name) const {
    const auto found = std::ranges::find(functions, name, &SassFunction::name);
    return found == functions.end() ? nullptr : &*found;
}

QList<const SassFunction*> Disassembly::withCallees(const SassFunction& caller) const {
    QList<const SassFunction*> reached{&caller};
    for (qsizetype next = 0; next < reached.size(); ++next)
        for (const SassLine& line : reached[next]->lines)
            if (const SassFunction* callee =
                    line.text.contains("CALL") ? find(line.text.section("`(", 1).section(')', 0, 0)) : nullptr;
                callee != nullptr && !reached.contains(callee))
                reached.append(callee);
    return reached;
}

qsizetype Disassembly::bytes() const {
    qsizetype total = 0;
    for (const SassFunction& function : functions)
        for (const SassLine& line : function.lines)
            total += qsizetype{sizeof line} + (2 * line.text.size());
    return total;
}

Result<Disassembly> disassemble(const QByteArray& cubin, const QString& only, const QString& nvdisasm,
                                const RunLimits& limits, Log& log) {
    if (nvdisasm.isEmpty())
        return tl::unexpected(missingTool("nvdisasm"));
    QStringList common{"-c", "-novliw", "input.cubin"};
    if (!only.isEmpty())
        common << "-fun" << QString::number(WD_TRY(symbolIndexOf(cubin, only)));
    const ScratchFolder scratch = WD_TRY(ScratchFolder::create());
    WD_TRY(scratch.write("input.cubin", cubin));

    const Command forLines{nvdisasm, QStringList{"-gi", "-gp", "-hex"} + common, scratch.path()};
    const Command forLiveness{nvdisasm, QStringList{"-plr", "-lrm", "count"} + common, scratch.path()};
    auto pending = std::async(std::launch::async, [&] { return run(forLiveness, limits); });
    const Result<ProcessResult> lines = run(forLines, limits);
    const Result<ProcessResult> liveness = pending.get();
    // The listings are the result; the log takes only the tool's messages.
    const auto record = [&](const QString& title, const Command& command, const Result<ProcessResult>& result) {
        log.append({title, toString(command), command.workingFolder,
                    result ? toString(result->errors) : result.error().message, result ? result->seconds : 0});
    };
    record("Disassemble", forLines, lines);
    record("Find live registers", forLiveness, liveness);

    if (limits.stop.stop_requested())
        return stopped();
    const ProcessResult listing = WD_TRY(lines);
    if (listing.exitCode != 0)
        return fail(ErrorKind::ToolFailed,
                    fill("nvdisasm cannot read the cubin: %1.", toString(listing.errors).section(':', 1).simplified()),
                    "Use the nvdisasm of a CUDA release that has this architecture.");
    // nvdisasm's data-flow analysis gives up on some code, whose instructions are still worth showing.
    return parseDisassembly(listing.output, liveness ? liveness->output : QByteArray());
}

} // namespace warpdesk

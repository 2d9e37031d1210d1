#include "core/run/coverage.h"

#include <algorithm>

namespace warpdesk {
namespace {

QString namesInWords(QStringList names) {
    const QString last = names.takeLast();
    return names.isEmpty() ? last : fill("%1 and %2", names.join(", "), last);
}

const char* wordsOfLimit(CheckLimit limit) {
    switch (limit) {
    case CheckLimit::ManyReaders:
        return "a write against more than four readers, where flags, mbarriers or parts of a warp order them";
    case CheckLimit::SharedHistory: return "races in shared memory that are more than 4 million accesses apart";
    case CheckLimit::GlobalHistory: return "races in global memory after 4 GiB of records or 134 million accesses";
    case CheckLimit::JoinedLocals: break;
    }
    return "an index that leaves one local array for the next, which needs a debug build";
}

Coverage emulatorsCoverage(const Build& build, const Kernel& kernel, Checks checks, const EntryRules& rules) {
    Coverage coverage{{"the bounds and alignment of each access", "barriers"}};
    (checks == Checks::All ? coverage.checked : coverage.unchecked)
        << "races in shared memory" << "races in global memory" << "unwritten values in shared and local memory"
        << "unwritten values in empty buffers";
    if (kernel.resources)
        coverage.checked.append(fill("the launch limits of %1", *build.architecture));
    else
        coverage.unchecked.append("whether a GPU has the registers and shared memory for the launch");
    for (const char* family : {"wgmma", "tcgen05"})
        if (build.module && build.module->text.contains(family + QByteArray(".mma")))
            coverage.unchecked.append(fill("a missing %1.fence", family));
    if (rules.synchronizesGrid)
        coverage.unchecked.append("whether a GPU holds the whole grid at once");
    return coverage;
}

} // namespace

Coverage coverageOf(const Run& run, const Kernel& kernel, const LaunchSpec& launch, const EntryRules& rules) {
    if (run.device->kind == DeviceKind::Emulator)
        return emulatorsCoverage(*run.build, kernel, launch.checks, rules);
    if (!launch.capture.isEmpty())
        return {{"faults that the device reports"}, {"accesses outside a buffer", "races", "unwritten values"}};
    return {{"faults that the device reports", "writes just outside a buffer"},
            {"reads outside a buffer", "races", "unwritten values"}};
}

void addLimits(const QList<CheckLimit>& limits, Coverage& coverage) {
    for (const CheckLimit limit : limits)
        coverage.unchecked.append(wordsOfLimit(limit));
    coverage.unchecked.removeDuplicates();
}

Coverage wholeCoverageOf(const Run& run) {
    Coverage coverage = run.coverage;
    if (coverage.checked.isEmpty())
        return coverage;
    QStringList verified;
    QStringList unverified;
    for (const RunBuffer& buffer : run.buffers)
        if (std::ranges::count(run.verifications, buffer.argument, &Verification::argument) > 0)
            verified.append(buffer.name);
        else if (buffer.isChanged)
            unverified.append(buffer.name);
    if (!verified.isEmpty())
        coverage.checked.append("the values of " + namesInWords(verified));
    if (!unverified.isEmpty())
        coverage.unchecked.prepend(fill("the values of %1 (no reference)", namesInWords(unverified)));
    return coverage;
}

QStringList coverageLines(const Coverage& coverage) {
    if (coverage.checked.isEmpty())
        return {};
    QStringList lines{fill("Checked, for these inputs: %1.", coverage.checked.join("; "))};
    if (!coverage.unchecked.isEmpty())
        lines.append(fill("Not checked: %1.", coverage.unchecked.join("; ")));
    return lines;
}

QStringList coverageLines(const Run& run) {
    return run.ok() ? coverageLines(wholeCoverageOf(run)) : QStringList();
}

} // namespace warpdesk

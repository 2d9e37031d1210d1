#include "core/launch/rules/launch_limits.h"

#include <array>
#include <limits>

namespace warpdesk {
namespace {

constexpr int mostClusterBlocks = 16;

struct NamedAxis {
    const char* name;
    int Dim3::* extent;
};
constexpr std::array<NamedAxis, 3> namedAxes{{{"x", &Dim3::x}, {"y", &Dim3::y}, {"z", &Dim3::z}}};

tl::unexpected<Error> pastLimit(const QString& message, const QString& remedy) {
    return fail(ErrorKind::BadInput, message, remedy);
}

qint64 bytesOfKind(const QList<Argument>& arguments, Argument::Kind kind, qint64 total = 0) {
    for (const Argument& argument : arguments)
        if (argument.kind == kind && __builtin_add_overflow(total, argument.size(), &total))
            return std::numeric_limits<qint64>::max();
    return total;
}

Result<> checkExtents(const char* what, Dim3 given, Dim3 most, const QString& device) {
    for (const auto& [name, extent] : namedAxes)
        if (given.*extent > most.*extent)
            return pastLimit(
                fill("The %1 is %2 along %3; %4 allows %5.", what, given.*extent, name, device, most.*extent),
                fill("The largest %1 is %2.", what, most));
    return {};
}

Result<> checkBlock(Dim3 block, const EntryRules& rules, const KernelFacts& facts, const QString& device) {
    const qint64 threads = block.volume();
    if (const auto required = rules.requiredBlock ? rules.requiredBlock : facts.requiredBlock;
        required && block != *required)
        return pastLimit(fill("The block is %1, but the kernel's %2 requires %3.", block,
                              rules.requiredBlock ? ".reqntid" : "reqd_work_group_size", *required),
                         "Use that block, or give the problem size alone.");
    if (threads > facts.deviceMaxThreads)
        return pastLimit(
            fill("The block has %1 threads; %2 allows %3 threads per block.", threads, device, facts.deviceMaxThreads),
            "Use a smaller block.");
    if (rules.maxBlock && threads > rules.maxBlock->volume())
        return pastLimit(fill("The block has %1 threads; the kernel's .maxntid (__launch_bounds__) allows %2.", threads,
                              rules.maxBlock->volume()),
                         "Use a smaller block, or raise that bound.");
    if (threads > facts.kernelMaxThreads && facts.registers > 0)
        return pastLimit(fill("The block has %1 threads; with %2 registers each, %3 has room for %4.", threads,
                              facts.registers, device, facts.kernelMaxThreads),
                         "Use a smaller block, or limit the registers (maxnreg, or maxntid with this block).");
    if (threads > facts.kernelMaxThreads)
        return pastLimit(
            fill("The block has %1 threads; %2 allows this kernel %3.", threads, device, facts.kernelMaxThreads),
            "Use a smaller block.");
    return checkExtents("block", block, facts.maxBlock, device);
}

Result<> checkSharedMemory(const LaunchCall& launch, const KernelFacts& facts, const QString& device) {
    const qint64 dynamic = bytesOfKind(launch.arguments, Argument::Kind::LocalMemory, launch.shape.dynamicSharedBytes);
    if (dynamic < 0)
        return pastLimit("The dynamic shared memory is below zero.", {});
    if (dynamic <= facts.maxSharedBytes - facts.staticSharedBytes)
        return {};
    return pastLimit(fill("A block needs %1 bytes of dynamic and %2 of static shared memory; %3 allows %4 in all.",
                          dynamic, facts.staticSharedBytes, device, facts.maxSharedBytes),
                     "Use less shared memory for each block.");
}

Result<> checkMemory(const QList<Argument>& arguments, const KernelFacts& facts, const QString& device) {
    const qint64 total = bufferBytesOf(arguments);
    if (total > facts.freeBytes)
        return pastLimit(
            fill("The buffers take %1; %2 has %3 of free memory.", byteSize(total), device, byteSize(facts.freeBytes)),
            "Use smaller buffers.");
    for (const Argument& argument : arguments)
        if (argument.kind == Argument::Kind::Buffer && argument.size() > facts.maxBufferBytes)
            return pastLimit(fill("The buffer %1 takes %2; %3 allows %4 for one buffer.", argument.name,
                                  byteSize(argument.size()), device, byteSize(facts.maxBufferBytes)),
                             "Use a smaller buffer.");
    if (total > facts.freeHostBytes / facts.hostCopies)
        return pastLimit(fill("The buffers take %1, and a run holds %2 copies of them on the host of %3, which has %4 "
                              "of free memory.",
                              byteSize(total), facts.hostCopies, device, byteSize(facts.freeHostBytes)),
                         "Use smaller buffers.");
    return {};
}

/// Unlike buffers, they travel in the launch's own message.
Result<> checkSymbols(const QMap<QString, QByteArray>& symbols) {
    constexpr qint64 mostBytes = qint64{256} << 20;
    qint64 total = 0;
    for (const QByteArray& value : symbols)
        total += value.size();
    if (total <= mostBytes)
        return {};
    return pastLimit(fill("The symbols' values take %1; a launch carries %2.", byteSize(total), byteSize(mostBytes)),
                     "Pass data of that size in a buffer.");
}

} // namespace

qint64 bufferBytesOf(const QList<Argument>& arguments) {
    return bytesOfKind(arguments, Argument::Kind::Buffer);
}

Result<> checkShape(const LaunchCall& launch, const EntryRules& rules, const KernelFacts& facts,
                    const QString& device) {
    WD_TRY(checkBlock(launch.shape.block, rules, facts, device));
    WD_TRY(checkExtents("grid", launch.shape.grid, facts.maxGrid, device));
    WD_TRY(checkSharedMemory(launch, facts, device));
    return checkCluster(launch.shape, rules, facts, device);
}

Result<> checkCluster(const LaunchShape& shape, const EntryRules& rules, const KernelFacts& facts,
                      const QString& device) {
    const auto cluster = shape.cluster ? shape.cluster : rules.requiredCluster;
    if (!cluster)
        return rules.needsCluster ? pastLimit("The kernel's .explicitcluster requires a cluster size.",
                                              "Give the launch a cluster size.")
                                  : Result<>();
    if (!facts.hasClusters && cluster->volume() > 1)
        return pastLimit(fill("%1 has no clusters.", device), "They need a GPU of sm_90 or later.");
    if (cluster->volume() > mostClusterBlocks)
        return pastLimit(
            fill("The cluster has %1 blocks; no GPU allows more than %2.", cluster->volume(), mostClusterBlocks),
            "Use a smaller cluster. Every GPU with clusters takes 8 blocks.");
    if (rules.requiredCluster && cluster != rules.requiredCluster)
        return pastLimit(fill("The cluster is %1, but the kernel's .reqnctapercluster (__cluster_dims__) requires %2.",
                              *cluster, *rules.requiredCluster),
                         "Leave the cluster size out.");
    if (rules.maxClusterBlocks && cluster->volume() > *rules.maxClusterBlocks)
        return pastLimit(fill("The cluster has %1 blocks; the kernel's .maxclusterrank allows %2.", cluster->volume(),
                              *rules.maxClusterBlocks),
                         "Use a smaller cluster.");
    for (const auto& [name, extent] : namedAxes)
        if (!rules.gridCountsClusters && shape.grid.*extent % (*cluster).*extent != 0)
            return pastLimit(fill("Along %1, the grid's %2 blocks are not a multiple of the cluster's %3.", name,
                                  shape.grid.*extent, (*cluster).*extent),
                             "Round the grid up, or give a problem size in its place.");
    return {};
}

Result<> checkLimits(const LaunchCall& launch, const EntryRules& rules, const KernelFacts& facts,
                     const QString& device) {
    if (!isValidTimeout(launch.shape.timeoutSeconds))
        return pastLimit(fill("The launch's time-out is %1 s.", QString::number(launch.shape.timeoutSeconds)),
                         fill("Give %1.", validTimeouts()));
    WD_TRY(checkShape(launch, rules, facts, device));
    WD_TRY(checkSymbols(launch.symbols));
    return checkMemory(launch.arguments, facts, device);
}

} // namespace warpdesk

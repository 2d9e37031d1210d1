#pragma once

#include <QByteArray>
#include <QString>

#include <array>
#include <vector>

namespace warpdesk::emulator {

/// The spaces before Global are windows in the generic space. A global address is a generic one. Generic and Cluster
/// are only ways to address the others: Cluster is the shared memory of all blocks of a cluster.
enum class Space : quint8 { Shared, Local, Constant, Parameter, Global, Generic, Cluster };

constexpr quint64 windowBytes = quint64{1} << 24;
/// As on a GPU, a shared address has its block's rank above the window's bits.
constexpr int maxClusterBlocks = 16;
constexpr quint64 clusterWindowBytes = maxClusterBlocks * windowBytes;
/// Of a thread's local variables, over all its calls.
constexpr quint64 maxLocalBytes = quint64{512} << 10;
/// A stack also holds the parameters of calls, and gaps around the variables.
constexpr quint64 maxStackBytes = 2 * maxLocalBytes;
/// The narrowest compare-and-swap that all GPUs have.
constexpr quint64 wordBytes = 4;
/// Shared variables start at the first bank.
constexpr quint64 bankRowBytes = 128;

/// The generic address of a space's address 0.
[[nodiscard]] constexpr quint64 windowOf(Space space) {
    if (space == Space::Shared || space == Space::Cluster)
        return clusterWindowBytes;
    return space < Space::Global ? static_cast<quint64>(space) * windowBytes : 0;
}
[[nodiscard]] constexpr Space spaceAt(quint64 genericAddress) {
    if (genericAddress / clusterWindowBytes == 1)
        return Space::Shared;
    const quint64 window = genericAddress / windowBytes;
    return window > 0 && window < static_cast<quint64>(Space::Global) ? static_cast<Space>(window) : Space::Global;
}
/// The memory that an address of that space leads to.
[[nodiscard]] constexpr Space spaceAt(Space addressSpace, quint64 address) {
    return addressSpace == Space::Generic   ? spaceAt(address)
           : addressSpace == Space::Cluster ? Space::Shared
                                            : addressSpace;
}
[[nodiscard]] constexpr bool mayBeGlobal(Space addressSpace) {
    return addressSpace == Space::Global || addressSpace == Space::Generic;
}
[[nodiscard]] constexpr bool isReadOnly(Space space) {
    return space == Space::Constant || space == Space::Parameter;
}
[[nodiscard]] const char* nameOf(Space space);

/// A buffer or a variable.
struct Region {
    /// Whose `host` is.
    enum class Backing : quint8 { Heap, Mapping, Borrowed };

    quint64 base = 0;
    quint64 bytes = 0;
    QString name;              ///< "tile", or a description such as "the dynamic shared memory".
    std::byte* host = nullptr; ///< Null where each block or thread has its own copy.
    quint64 offset = 0;        ///< Of a shared variable, in a block's memory.
    int elementBytes = 0;      ///< 0 where it is not known.
    bool isIdentifier = false; ///< Whether the name is one that the source can index.
    Backing backing = Backing::Heap;
    /// Of global memory that started unwritten: 0xff for each byte that has been written since. Else null.
    std::byte* written = nullptr;
};

/// Regions by rising address.
struct Regions : std::vector<Region> {
    [[nodiscard]] const Region* find(quint64 address) const;
    /// The one that a stray address was probably meant for.
    [[nodiscard]] const Region* nearest(quint64 address) const;
    /// Gives the region a base far from the others, so that an index that leaves one does not land in the next. The
    /// base is `skew` bytes past an aligned address. Null when the space is full; else valid until the list changes.
    Region* place(Space space, int addressBits, Region region, quint64 skew = 0);
    /// The same for global memory inside the user's program: on whole pages, where its host code has no addresses.
    Region* placeAmongHost(Region region);
    /// At its own base. Null if another is in the way.
    Region* placeAtBase(Region region);
};

} // namespace warpdesk::emulator

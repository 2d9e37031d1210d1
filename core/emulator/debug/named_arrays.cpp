#include "core/emulator/debug/named_arrays.h"

#include "core/emulator/machine/cluster.h"
#include "core/launch/signature/number_names.h"

namespace warpdesk::emulator {
namespace {

/// A vector adds a dimension, and a struct is seen as words or bytes.
DebugArray arrayOfVariable(const debuginfo::ScopeVariable& variable, const ValueTypes& types) {
    constexpr qsizetype mostDimensions = 16;
    DebugArray array{variable.name};
    TypeId type = variable.type;
    for (; types[type].kind == TypeKind::Array && array.shape.size() < mostDimensions; type = types[type].target)
        array.shape.append(types[type].extents.value(0));
    const auto vector = numberNamed(types[type].name);
    array.type = types.numberIn(type).value_or(vector                        ? vector->element
                                               : types.sizeOf(type) % 4 == 0 ? ElementType::U32
                                                                             : ElementType::U8);
    if (const qint64 parts = types.sizeOf(type) / sizeOf(array.type); parts > 1)
        array.shape.append(parts);
    return array;
}

} // namespace

std::byte* NamedArrays::Entry::hostIn(Block* block) const {
    return host != nullptr || block == nullptr ? host : block->sharedMemory().data() + offset;
}

NamedArrays::NamedArrays(const DebuggedKernel& kernel, const MemoryMap& memory, const QList<DebugArray>& buffers) {
    for (const DebugArray& buffer : buffers)
        for (const Region& region : memory.in(Space::Global))
            if (region.name == buffer.name)
                add(region, Space::Global, buffer);
    for (const debuginfo::CodeScope& scope : kernel.types.info().scopes) {
        for (const debuginfo::ScopeVariable& variable : scope.variables) {
            if (variable.locations.size() != 1 ||
                variable.locations.first().kind != debuginfo::Location::Kind::InVariable)
                continue;
            for (int routine = 0; routine < std::ssize(kernel.names.routines); ++routine) {
                const Symbol* symbol = kernel.symbolNamed(routine, variable.locations.first().name);
                if (symbol == nullptr || symbol->kind != Symbol::Kind::Fixed || symbol->space == Space::Parameter)
                    continue;
                if (const Region* region = memory.in(symbol->space).find(symbol->address))
                    add(*region, symbol->space, arrayOfVariable(variable, kernel.types));
                break;
            }
        }
    }
    for (const Region& region : memory.in(Space::Shared))
        add(region, Space::Shared, {region.name, region.bytes % 4 == 0 ? ElementType::U32 : ElementType::U8});
}

void NamedArrays::add(const Region& region, Space space, DebugArray array) {
    const qint64 count = static_cast<qint64>(region.bytes) / sizeOf(array.type);
    if (count == 0 || std::ranges::count(regions_, &region) > 0)
        return;
    regions_.push_back(&region);
    array.isShared = space == Space::Shared;
    // Dynamic shared memory has its length from the launch.
    qint64 inner = 1;
    for (const qint64 extent : array.shape.mid(1))
        inner = std::min(inner * std::clamp<qint64>(extent, 1, count), count);
    if (!array.shape.isEmpty() || count > 1)
        array.shape = QList{(count + inner - 1) / inner} + array.shape.mid(1);
    const QString name = array.name;
    for (int number = 2; std::ranges::count(entries_, array.name, [](const Entry& one) { return one.array.name; }) > 0;
         ++number)
        array.name = fill("%1#%2", name, number);
    entries_.push_back({std::move(array), region.host, region.offset, count});
}

Result<const NamedArrays::Entry*> NamedArrays::holderOf(const DebugElement& element) const {
    QStringList names;
    for (const Entry& entry : entries_) {
        names.append(entry.array.name);
        if (entry.array.name != element.array)
            continue;
        if (element.index < 0 || element.index >= entry.count)
            return fail(ErrorKind::BadInput, fill("%1 has %2, so none has the index %3.", element.array,
                                                  counted(entry.count, "element"), element.index));
        return &entry;
    }
    return fail(ErrorKind::BadInput, fill("The launch has no array %1.", element.array),
                fill("It has %1.", names.join(", ")));
}

std::optional<NamedArrays::Found> NamedArrays::find(Block& block, const std::byte* host) const {
    const auto distance = [host](const std::byte* start) {
        return reinterpret_cast<quintptr>(host) - reinterpret_cast<quintptr>(start);
    };
    Cluster& cluster = block.cluster();
    const quintptr inCluster = distance(cluster.memory().data());
    Block& owner = inCluster < cluster.memory().size() ? cluster.ownerOf(inCluster) : block;
    for (const Entry& entry : entries_)
        if (const quintptr offset = distance(entry.hostIn(&owner)); offset < static_cast<quintptr>(entry.bytes()))
            return Found{&entry,
                         {entry.array.name, static_cast<qint64>(offset) / sizeOf(entry.array.type),
                          entry.array.isShared ? owner.number() : 0}};
    return std::nullopt;
}

} // namespace warpdesk::emulator

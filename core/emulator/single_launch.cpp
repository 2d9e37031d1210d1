#include "core/emulator/single_launch.h"

#include "core/base/demangle.h"
#include "core/launch/data/tensor_map_bits.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

QByteArray bytesOfAddress(const AddressSpace& memory, quint64 address) {
    return {reinterpret_cast<const char*>(&address), memory.addressBits() / 8};
}

void copyInto(AddressSpace& memory, quint64 address, const QByteArray& bytes) {
    std::ranges::copy(std::as_bytes(std::span(bytes.constData(), bytes.size())), memory.bytesAt(address).begin());
}

/// By parameter; 0 for a value.
Result<QList<quint64>> allocateBuffers(AddressSpace& memory, const Launch& launch) {
    QList<quint64> addresses;
    for (const Launch::Parameter& parameter : launch.parameters) {
        const QString name = parameter.name.isEmpty() ? toString(addresses.size()) : parameter.name;
        addresses.append(0);
        if (parameter.isBuffer || parameter.pointer) {
            addresses.last() = WD_TRY(memory.allocate(name, parameter.bytes.size()));
            copyInto(memory, addresses.last(), parameter.bytes);
        }
    }
    return addresses;
}

/// Writes the address of a buffer that is no parameter into the value or the symbol that points to it.
Result<> linkPointee(Launch& launch, const QString& name, const PointerPlace& place, const QByteArray& address) {
    const bool isInValue = place.argument >= 0 && place.argument < launch.parameters.size() &&
                           !launch.parameters[place.argument].isBuffer && !launch.parameters[place.argument].pointer;
    QByteArray* const holder = !place.symbol.isEmpty() ? &launch.symbols[place.symbol]
                               : isInValue             ? &launch.parameters[place.argument].bytes
                                                       : nullptr;
    if (!holder || !writeAddress(*holder, place.offset, address))
        return fail(ErrorKind::BadInput, fill("The launch has no place for the address of %1.", name));
    return {};
}

Result<> writeSymbols(LoadedModule& module, const QMap<QString, QByteArray>& symbols) {
    for (const auto [name, value] : symbols.asKeyValueRange()) {
        const LoadedModule::Variable variable = WD_TRY(module.variable(name));
        if (value.size() > variable.bytes)
            return fail(ErrorKind::BadInput, fill("The value of %1 has %2, and the variable has %3.", demangle(name),
                                                  counted(value.size(), "byte"), variable.bytes));
        copyInto(module.memory(), variable.address, value);
    }
    return {};
}

} // namespace

Result<Outcome> emulate(const ptx::Module& module, Launch launch, const RunLimits& limits) {
    AddressSpace memory(addressSize(module.header.platform()));
    LoadedModule loaded(module, memory);
    const QList<quint64> addresses = WD_TRY(allocateBuffers(memory, launch));
    for (qsizetype index = 0; index < addresses.size(); ++index)
        if (const Launch::Parameter& pointee = launch.parameters[index]; pointee.pointer)
            WD_TRY(linkPointee(launch, pointee.name, *pointee.pointer, bytesOfAddress(memory, addresses[index])));
    WD_TRY(writeSymbols(loaded, launch.symbols));
    for (const PassedTensorMap& passed : std::as_const(launch.tensorMaps)) {
        QByteArray& holder = launch.parameters[passed.parameter].bytes;
        const TensorMap map = passed.placedIn(holder);
        WD_TRY(map.check());
        holder.replace(passed.offset, TensorMap::bytes, encodeTensorMap(map));
    }

    Execution execution{launch.kernel, launch.grid, launch.block, launch.dynamicSharedBytes, {}, launch.checks};
    execution.cluster = launch.cluster;
    for (qsizetype index = 0; index < addresses.size(); ++index)
        if (const Launch::Parameter& parameter = launch.parameters[index]; !parameter.pointer)
            execution.parameters.append(
                {parameter.name, parameter.isBuffer ? bytesOfAddress(memory, addresses[index]) : parameter.bytes});
    Outcome outcome = WD_TRY(execute(loaded, execution, limits));
    for (const quint64 address : addresses) {
        const std::span<const std::byte> bytes = memory.bytesAt(address);
        outcome.buffers.append(QByteArray(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)));
    }
    return outcome;
}

} // namespace warpdesk::emulator

#include "core/emulator/decode/linker.h"

#include "core/base/demangle.h"
#include "core/emulator/decode/initializer.h"
#include "core/emulator/program/execution.h"

namespace warpdesk::emulator {
namespace {

constexpr std::string_view tritonsSharedMemory = "global_smem";
constexpr quint64 reservedSharedBytes = 1024;
constexpr const char* badInitializer = "its initial value cannot be read, or does not fit it";

LaunchableKernel launchable(const ptx::Module& module, const ptx::Function& kernel) {
    LaunchableKernel found{module.string(kernel.name)};
    for (quint64 end = 0; const ptx::Variable& declared : kernel.parameters) {
        const quint64 offset = alignedUp(end, std::max({declared.alignment, declared.elementBytes, 1}));
        end = offset + declared.bytes();
        found.parameters.push_back({offset, end - offset});
    }
    return found;
}

} // namespace

Linker::Linker(ModuleSymbols& symbols, Program& program, FindingLog& refusals, std::optional<SharedLayout> layout)
    : symbols_(symbols), program_(program), layout_(std::move(layout)), kernelRefusals_(refusals) {
    constant(0);
}

std::optional<Symbol> Linker::find(std::string_view name) {
    if (const auto known = placed_.find(name); known != placed_.end())
        return known->second;
    if (const ptx::Variable* variable = symbols_.variable(name)) {
        const Symbol symbol = place(*variable);
        if (symbol.address == 0)
            refused_.push_back(module().view(variable->name));
        return placed_[module().view(variable->name)] = symbol;
    }
    const ptx::Function* named = symbols_.function(name);
    if (!named)
        return std::nullopt;
    if (!named->isEntry)
        return Symbol{.address = symbols_.takeAddressOf(*named)};
    program_.kernelByAddress.try_emplace(symbols_.addressOf(*named), launchable(module(), *named));
    return Symbol{.address = symbols_.addressOf(*named)};
}

Symbol Linker::place(const ptx::Variable& variable) {
    if (variable.space == ptx::Space::Shared)
        return placeShared(variable);
    const ModuleSymbols::Variable& placed = symbols_.place(variable);
    if (placed.refusal.isEmpty())
        unchecked_.push_back(&placed);
    else
        refuse(variable, placed.refusal);
    return placed.symbol;
}

Symbol Linker::placeShared(const ptx::Variable& variable) {
    Symbol symbol{.space = Space::Shared, .elementBytes = variable.elementBytes};
    const auto alignment = static_cast<quint64>(std::max({variable.alignment, variable.elementBytes, 1}));
    if (variable.isExtern() || variable.count == 0) {
        sharedVariables_.dynamicAlignment = std::max(sharedVariables_.dynamicAlignment, alignment);
        // It takes the addresses of the largest that a launch may ask for.
        if (program_.dynamicSharedAddress == 0)
            if (const Region* region = addShared({.bytes = maxSharedBytesPerBlock, .name = "the dynamic shared memory"},
                                                 layout_ ? std::optional(layout_->dynamicAddress) : std::nullopt))
                program_.dynamicSharedAddress = region->base;
        symbol.address = program_.dynamicSharedAddress;
        symbol.sharedArrays = static_cast<quint8>(1U << (program_.dynamicSharedNames.size() % 8));
        program_.dynamicSharedNames.append(unqualifiedName(module().string(variable.name)));
        program_.isFromTriton |= module().view(variable.name) == tritonsSharedMemory;
        return symbol;
    }
    symbol.bytes = initializedBytes(module(), variable);
    sharedVariables_.fixed[variable.name.begin] = {symbol.bytes, alignment};
    if (!hasPlainType(module(), variable)) {
        refuse(variable, "its type or state space is not supported");
    } else if (!variable.initializer.isEmpty()) {
        refuse(variable, badInitializer);
    } else if (const Region* region =
                   addStaticShared(regionOf(module(), variable, symbol.bytes),
                                   layout_ ? std::optional(layout_->addresses[variable.name.begin]) : std::nullopt)) {
        symbol.address = region->base;
        program_.staticSharedBytes += symbol.bytes;
    } else {
        refuse(variable, "it does not fit in shared memory");
    }
    return symbol;
}

Region* Linker::addShared(Region region, std::optional<quint64> address) {
    if (!address)
        return program_.shared.place(Space::Shared, program_.addressBits, std::move(region));
    region.base = *address;
    const auto next = std::ranges::upper_bound(program_.shared, region.base, {}, &Region::base);
    return region.base + region.bytes <= windowBytes ? &*program_.shared.insert(next, std::move(region)) : nullptr;
}

const Region* Linker::addStaticShared(Region region, std::optional<quint64> address) {
    Region* const placed = addShared(std::move(region), address);
    if (placed != nullptr) {
        placed->offset = program_.staticSharedRoom + (placed->base % bankRowBytes);
        program_.staticSharedRoom = alignedUp(placed->offset + placed->bytes, bankRowBytes);
    }
    return placed;
}

quint64 Linker::reservedShared() {
    if (program_.reservedShared.bytes == 0)
        if (const Region* region = addStaticShared({.bytes = reservedSharedBytes, .name = "the reserved shared memory"},
                                                   layout_ ? std::optional(windowBytes / 2) : std::nullopt))
            program_.reservedShared = *region;
    return program_.reservedShared.base;
}

std::vector<Symbol> Linker::placeParameters(const ptx::Function& kernel) {
    std::vector<Symbol> symbols;
    // A GPU packs the parameters, so a struct of bytes may start inside a word, where loading a word from it faults.
    quint64 packedEnd = 0;
    for (const ptx::Variable& declared : kernel.parameters) {
        const auto bytes = static_cast<quint64>(declared.bytes());
        const quint64 packedStart = alignedUp(packedEnd, std::max({declared.alignment, declared.elementBytes, 1}));
        packedEnd = packedStart + bytes;
        const Region* region = program_.parameters.place(Space::Parameter, program_.addressBits, {.bytes = bytes},
                                                         packedStart % wordBytes);
        if (!region)
            refuse(declared, "it does not fit in parameter memory");
        symbols.push_back({.space = Space::Parameter,
                           .address = region ? region->base : 0,
                           .bytes = bytes,
                           .elementBytes = declared.elementBytes});
    }
    return symbols;
}

int Linker::routineOf(const ptx::Function& function) {
    const auto [entry, isNew] =
        program_.routineByAddress.try_emplace(symbols_.addressOf(function), static_cast<int>(reached_.size()));
    if (isNew)
        reached_.push_back(&function);
    return entry->second;
}

void Linker::reachPointedTo() {
    for (const ptx::Function* function : symbols_.pointedTo())
        routineOf(*function);
}

void Linker::checkInitialValues() {
    while (!unchecked_.empty()) {
        const ModuleSymbols::Variable& variable = *unchecked_.back();
        unchecked_.pop_back();
        if (!checked_.insert(&variable).second)
            continue;
        if (!variable.refusal.isEmpty() || variable.hasBadInitializer)
            refuse(variable.declaration, variable.hasBadInitializer ? badInitializer : variable.refusal);
        unchecked_.insert(unchecked_.end(), variable.named.begin(), variable.named.end());
    }
}

Operand Linker::constant(quint64 value) {
    return constant(lanesOf([&](int) { return value; }));
}

Operand Linker::constant(const Lanes& values) {
    const auto [entry, isNew] = constants_.try_emplace(values, static_cast<int>(program_.constants.size()));
    if (isNew)
        program_.constants.push_back(values);
    return {.index = entry->second};
}

void Linker::sendRefusalsTo(FindingLog* log) {
    refusals_ = log ? log : &kernelRefusals_;
    // Each function that names such a variable must be refused for it.
    for (const std::string_view name : std::exchange(refused_, {}))
        placed_.erase(name);
}

void Linker::refuse(int line, const QString& message, const QString& hint) {
    if (Finding* finding = refusals_->add({Problem::Unsupported, line}, 0)) {
        finding->message = message;
        finding->hint = hint;
    }
}

void Linker::refuse(const ptx::Variable& variable, const QString& reason) {
    refuse(ptx::LineCounter(module().text).lineAt(variable.name.begin),
           fill("The emulator cannot use %1: %2.", variableTitle(module().string(variable.name)), reason));
}

} // namespace warpdesk::emulator

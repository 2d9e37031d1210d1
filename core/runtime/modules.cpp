#include "core/runtime/modules.h"

#include "core/arch/hardware_limits.h"
#include "core/base/demangle.h"
#include "core/emulator/program/execution.h"
#include "core/inspect/binary/cubin.h"
#include "core/launch/rules/target_facts.h"
#include "core/ptx/join.h"

#include <limits>

namespace warpdesk::runtime {

void Modules::addKernel(ProgramModule& module, const void* hostFunction, const char* symbol) {
    kernels_.try_emplace(hostFunction, ProgramKernel{&module, symbol});
}

void Modules::addVariable(ProgramModule& module, const void* hostVariable, const char* symbol) {
    variables_.try_emplace(hostVariable, &module, symbol);
}

Result<> Modules::load(ProgramModule& module) {
    if (module.loaded)
        return {};
    module.code = unpackLoadedImage(module.image, target_.baseline());
    if (module.code.ptx.isEmpty())
        return fail(ErrorKind::Missing,
                    fill("The program has no PTX for %1, and the emulator does not run machine code.", target_),
                    fill("Give Warpdesk the sources, or rebuild with -arch=%1.", target_));
    module.resources = resourcesByName(readCubin(module.code.cubin).value_or(Cubin()).kernels);
    module.loaded = std::make_unique<emulator::LoadedModule>(ptx::parseJoined(module.code.ptx), memory_);
    for (const auto& [symbol, pointer] : std::as_const(module.managedVariables)) {
        const auto [address, bytes] = WD_TRY(module.loaded->variable(symbol));
        const auto place = memory_.bytesAt(address);
        // The host may pass its own address of the variable to a kernel.
        std::ignore = memory_.borrow(plainName(symbol), place);
        *pointer = place.data();
        addVariable(module, place.data(), symbol.toUtf8().constData());
    }
    return {};
}

Result<ProgramKernel*> Modules::kernel(const void* hostFunction) {
    const auto found = kernels_.find(hostFunction);
    if (found == kernels_.end())
        return nullptr;
    ProgramKernel& kernel = found->second;
    if (kernel.entry != nullptr)
        return &kernel;
    WD_TRY(load(*kernel.module));
    const ptx::Module& code = kernel.module->loaded->module();
    const auto entries = code.entries();
    const auto entry =
        std::ranges::find(entries, kernel.symbol, [&](const ptx::Function* one) { return code.string(one->name); });
    if (entry == entries.end())
        return fail(ErrorKind::Missing,
                    fill("The program's PTX does not have the kernel %1.", plainName(kernel.symbol)));
    kernel.entry = *entry;
    kernel.rules = rulesOf(code, **entry);
    kernel.resources = kernel.module->resources.value(kernel.symbol);
    kernel.facts =
        factsOnTarget({.deviceMaxThreads = maxThreadsPerBlock,
                       .kernelMaxThreads = maxThreadsPerBlock,
                       .maxBlock = {maxThreadsPerBlock, maxThreadsPerBlock, maxBlockDepth},
                       .maxGrid = {std::numeric_limits<int>::max(), emulator::maxGridHeight, emulator::maxGridHeight},
                       .hasClusters = true,
                       .maxSharedBytes = maxStaticSharedBytes},
                      target_, kernel.resources);
    return &kernel;
}

Result<emulator::LoadedModule::Variable> Modules::variable(const void* hostVariable) {
    const auto found = variables_.find(hostVariable);
    if (found == variables_.end())
        return fail(ErrorKind::BadInput, "The symbol is no __device__ or __constant__ variable.",
                    "Pass the variable itself, not its address or its name.");
    const auto [module, symbol] = found->second;
    WD_TRY(load(*module));
    return module->loaded->variable(symbol);
}

void Modules::unloadAll() {
    for (auto& [function, kernel] : kernels_)
        kernel.entry = nullptr;
    for (ProgramModule& module : modules_)
        if (module.managedVariables.isEmpty())
            module.loaded.reset();
}

} // namespace warpdesk::runtime

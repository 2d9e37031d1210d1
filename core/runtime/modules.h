#pragma once

#include "core/capture/loaded_code.h"
#include "core/compile/assembler/resources.h"
#include "core/emulator/loaded_module.h"
#include "core/launch/protocol/device_calls.h"
#include "core/launch/rules/entry_rules.h"

#include <QSet>

#include <deque>
#include <unordered_map>

namespace warpdesk::runtime {

/// The device code of one translation unit, or of all that were linked. It is unpacked when first used.
struct ProgramModule {
    const void* image = nullptr;
    qint64 id = 0; ///< 0 until Warpdesk has been sent its PTX.
    LoadedCode code;
    QHash<QString, Resources> resources;
    std::unique_ptr<emulator::LoadedModule> loaded;
    QList<std::pair<QString, void**>> managedVariables; ///< With the host's pointer to each.
    QMap<int, PtxLineCounters> unsentProfile;
    QList<CheckLimit> sentLimits;
    QSet<std::pair<QString, int>> sentFindings; ///< By code and line.
};

struct ProgramKernel {
    ProgramModule* module = nullptr;
    QString symbol;
    const ptx::Function* entry = nullptr; ///< Null until the module is loaded, as are those below.
    EntryRules rules;
    Resources resources;
    KernelFacts facts; ///< Its `maxSharedBytes` is what the program has opted in to.
    bool allowsLargeClusters = false;

    [[nodiscard]] int mostClusterBlocks() const { return allowsLargeClusters ? 16 : 8; }
};

/// What nvcc's code registers when the program starts, by the host's addresses.
class Modules {
public:
    Modules(emulator::AddressSpace& memory, Architecture target) : memory_(memory), target_(target) {}

    ProgramModule& add(const void* image) { return modules_.emplace_back(ProgramModule{image}); }
    void addKernel(ProgramModule& module, const void* hostFunction, const char* symbol);
    void addVariable(ProgramModule& module, const void* hostVariable, const char* symbol);
    [[nodiscard]] std::deque<ProgramModule>& all() { return modules_; }

    /// Fails if the module has no PTX for the target.
    [[nodiscard]] Result<> load(ProgramModule& module);
    /// Null if that is no kernel's address.
    [[nodiscard]] Result<ProgramKernel*> kernel(const void* hostFunction);
    [[nodiscard]] Result<emulator::LoadedModule::Variable> variable(const void* hostVariable);
    /// Gives the variables their first values again, but for those of a module with managed ones.
    void unloadAll();

private:
    emulator::AddressSpace& memory_;
    Architecture target_;
    std::deque<ProgramModule> modules_;
    std::unordered_map<const void*, ProgramKernel> kernels_;
    std::unordered_map<const void*, std::pair<ProgramModule*, QString>> variables_;
};

} // namespace warpdesk::runtime

#pragma once

#include "core/emulator/address_space.h"
#include "core/ptx/module.h"

#include <QDeadlineTimer>

#include <map>
#include <stop_token>

namespace warpdesk::emulator {

class ModuleSymbols;
struct Program;

/// A module in an address space, which must outlive it. Its variables keep their values from launch to launch.
class LoadedModule {
public:
    struct Variable {
        quint64 address = 0; ///< A generic one.
        qint64 bytes = 0;
    };

    LoadedModule(ptx::Module module, AddressSpace& memory);
    /// Releases its variables.
    ~LoadedModule();
    Q_DISABLE_COPY_MOVE(LoadedModule)

    [[nodiscard]] const ptx::Module& module() const { return module_; }
    [[nodiscard]] AddressSpace& memory() { return memory_; }
    [[nodiscard]] ModuleSymbols& symbols() { return *symbols_; }
    /// A global or constant variable. It holds its initial value until something writes it.
    [[nodiscard]] Result<Variable> variable(const QString& symbol);

    /// One of the module's kernels, decoded at its first use. An Error is a stop, or the deadline.
    [[nodiscard]] Result<const Program*> program(const ptx::Function& kernel, const std::stop_token& stop,
                                                 const QDeadlineTimer& deadline);

private:
    [[nodiscard]] bool hasAllCallees(const Program& program) const;

    ptx::Module module_;
    AddressSpace& memory_;
    std::unique_ptr<ModuleSymbols> symbols_;
    std::map<const ptx::Function*, std::unique_ptr<const Program>> programs_;
};

} // namespace warpdesk::emulator

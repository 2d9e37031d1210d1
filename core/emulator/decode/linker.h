#pragma once

#include "core/emulator/decode/module_symbols.h"
#include "core/emulator/decode/shared_layout.h"
#include "core/emulator/machine/finding_log.h"

#include <map>
#include <unordered_map>

namespace warpdesk::emulator {

/// Gives one kernel's program the variables and functions of its module, each when it is first named, so that what the
/// kernel cannot reach costs nothing and cannot refuse it.
class Linker {
public:
    /// Without a layout, shared variables lie far apart.
    Linker(ModuleSymbols& symbols, Program& program, FindingLog& refusals, std::optional<SharedLayout> layout);

    [[nodiscard]] const ptx::Module& module() const { return symbols_.module(); }
    [[nodiscard]] ModuleSymbols& symbols() { return symbols_; }
    [[nodiscard]] Program& program() { return program_; }

    /// A name at the level of the module.
    std::optional<Symbol> find(std::string_view name);
    /// Those that have been found.
    [[nodiscard]] const Symbols& placed() const { return placed_; }
    /// Places a variable that is not in a frame.
    Symbol place(const ptx::Variable& variable);
    /// Places the kernel's parameters, in order.
    std::vector<Symbol> placeParameters(const ptx::Function& kernel);
    /// The address of the shared memory that the driver keeps for cooperative groups.
    quint64 reservedShared();
    [[nodiscard]] bool hasSharedLayout() const { return layout_.has_value(); }
    /// Those that have been named.
    [[nodiscard]] const SharedVariables& sharedVariables() const { return sharedVariables_; }

    int routineOf(const ptx::Function& function);
    /// The function of each routine. It grows as they are decoded.
    [[nodiscard]] const std::vector<const ptx::Function*>& reached() const { return reached_; }
    /// For a kernel that calls by pointer: another kernel may have made the pointer.
    void reachPointedTo();
    /// Refuses the kernel if something is wrong with the initial values of the variables that it has named so far.
    void checkInitialValues();

    Operand constant(quint64 value);
    Operand constant(const Lanes& values);

    /// From now on, refusals go to this log. With null they go to the kernel's, and so prevent the run.
    void sendRefusalsTo(FindingLog* log);
    void refuse(int line, const QString& message, const QString& hint = {});
    void refuse(const ptx::Variable& variable, const QString& reason);

private:
    Symbol placeShared(const ptx::Variable& variable);
    /// At that address, or else far from the others. Null if there is no room.
    Region* addShared(Region region, std::optional<quint64> address);
    const Region* addStaticShared(Region region, std::optional<quint64> address);

    ModuleSymbols& symbols_;
    Program& program_;
    std::optional<SharedLayout> layout_;
    SharedVariables sharedVariables_;
    FindingLog& kernelRefusals_;
    FindingLog* refusals_ = &kernelRefusals_;
    Symbols placed_;
    std::vector<std::string_view> refused_; ///< Those of `placed_` that got no place.
    std::vector<const ptx::Function*> reached_;
    std::vector<const ModuleSymbols::Variable*> unchecked_;
    std::set<const ModuleSymbols::Variable*> checked_;
    std::map<std::array<quint64, warpLanes>, int> constants_;
};

} // namespace warpdesk::emulator

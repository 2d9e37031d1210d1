#pragma once

#include "core/emulator/program/address_space.h"
#include "core/emulator/program/program.h"
#include "core/inspect/debuginfo/debug_info.h"

#include <map>
#include <set>

namespace warpdesk::emulator {

/// What a name stands for.
struct Symbol {
    enum class Kind : quint8 {
        Register,
        Frame, ///< A local variable or a parameter of a call; `address` counts from the start of the frame.
        Fixed  ///< A variable or a function whose address is the same for all threads.
    };

    Kind kind = Kind::Fixed;
    Operand first; ///< The registers of a vector follow each other.
    int registers = 1;
    Space space = Space::Global;
    quint64 address = 0;
    quint64 bytes = 0;
    int elementBytes = 1;
    quint8 sharedArrays = 0; ///< Its bit, for an array of dynamic shared memory.
};

using Symbols = std::unordered_map<std::string_view, Symbol>;

/// "variable tile", for a name that may be mangled.
[[nodiscard]] QString variableTitle(const QString& symbol);
/// One that has no base yet.
[[nodiscard]] Region regionOf(const ptx::Module& module, const ptx::Variable& variable, quint64 bytes);

/// What all kernels of a module share: its functions' addresses, and its global and constant variables. A variable is
/// placed and initialised when it is first named, so that what no kernel reaches costs nothing.
class ModuleSymbols {
public:
    struct Variable {
        ptx::Variable declaration;
        Symbol symbol;
        QString refusal; ///< Why it has no place, as a clause; empty if it has one.
        bool hasBadInitializer = false;
        std::vector<const Variable*> named; ///< By its initial value.
    };

    ModuleSymbols(const ptx::Module& module, AddressSpace& memory);
    /// Releases the variables.
    ~ModuleSymbols();
    Q_DISABLE_COPY_MOVE(ModuleSymbols)

    [[nodiscard]] const ptx::Module& module() const { return module_; }
    [[nodiscard]] AddressSpace& memory() { return memory_; }
    /// Read when it is first asked for.
    [[nodiscard]] const debuginfo::DebugInfo& debugInfo();

    // The definition, else a declaration, else null.
    [[nodiscard]] const ptx::Variable* variable(std::string_view name) const;
    [[nodiscard]] const ptx::Function* function(std::string_view name) const;

    /// For a variable that is neither shared nor in a frame.
    const Variable& place(const ptx::Variable& declaration);

    [[nodiscard]] quint64 addressOf(const ptx::Function& function) const;
    /// The same, for an address that a kernel may keep in memory.
    quint64 takeAddressOf(const ptx::Function& function);
    /// The functions that a pointer can lead to, given the kernels and variables that have been used so far.
    [[nodiscard]] const std::set<const ptx::Function*>& pointedTo() const { return pointedTo_; }

private:
    Variable& placeUninitialized(const ptx::Variable& declaration);
    void initialize(Variable& target);

    const ptx::Module& module_;
    AddressSpace& memory_;
    std::unordered_map<std::string_view, const ptx::Variable*> variables_;
    std::unordered_map<std::string_view, const ptx::Function*> functions_;
    std::map<qint64, Variable> placed_; ///< By where the name is declared, as a function's body may declare one too.
    std::vector<Variable*> uninitialized_;
    std::set<const ptx::Function*> pointedTo_;
    quint64 variableBytes_ = 0;
    std::optional<debuginfo::DebugInfo> debugInfo_;
};

/// Whether the emulator has memory for a variable of that type.
[[nodiscard]] bool hasPlainType(const ptx::Module& module, const ptx::Variable& variable);

} // namespace warpdesk::emulator

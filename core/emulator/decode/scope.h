#pragma once

#include "core/emulator/decode/depot.h"
#include "core/emulator/decode/linker.h"

#include <deque>

namespace warpdesk::emulator {

/// The names of one function, through its nested "{ }". A register takes room only once an instruction names it.
class Scope {
public:
    Scope(Linker& linker, const ptx::Function& function);

    [[nodiscard]] Linker& linker() { return linker_; }
    [[nodiscard]] const ptx::Function& function() const { return function_; }
    [[nodiscard]] Routine& routine() { return routine_; }
    [[nodiscard]] const Depot& depot() const { return depot_; }
    /// Those of the outermost scope that have been named.
    [[nodiscard]] const Symbols& symbols() const { return levels_.front().symbols; }

    void open();
    void close();
    /// How many "{" are open within the body.
    [[nodiscard]] int depth() const { return levels_[current_].depth; }
    void declare(const ptx::Variable& variable);
    void declare(std::string_view name, const Symbol& symbol);
    /// Looks outwards, up to the module.
    std::optional<Symbol> find(std::string_view name);

    /// Room in the frame for a parameter; returns where.
    quint32 addParameter(const QString& title, quint32 bytes);
    Operand addRegisters(int count, int bits);
    /// The next of the registers that last for one statement.
    Operand temporary();
    void releaseTemporaries() { temporariesInUse_ = 0; }
    Operand carry();

    /// A label may be defined after its use, so each use is a number that `labelled` resolves in the end.
    int useLabel(std::string_view name);
    /// False if the name is taken.
    bool defineLabel(std::string_view name, int instruction);
    [[nodiscard]] std::optional<int> labelled(int use) const;
    /// The lists that ".branchtargets" declares, by their labels.
    std::unordered_map<std::string_view, std::vector<int>> branchTargets;

private:
    struct Level {
        int outer = -1;
        int depth = 0;
        Symbols symbols;
        std::unordered_map<std::string_view, ptx::Variable> unplaced;
        std::unordered_map<std::string_view, ptx::Variable> ranges; ///< "%r<9>", by "%r".
        std::unordered_map<std::string_view, int> labels;
    };

    [[nodiscard]] static const ptx::Variable* declarationIn(const Level& level, std::string_view name);
    Symbol place(const ptx::Variable& variable);
    Symbol placeInFrame(const ptx::Variable& variable);

    Linker& linker_;
    const ptx::Function& function_;
    Routine routine_;
    Depot depot_;
    std::deque<Level> levels_;
    int current_ = 0;
    std::vector<std::pair<int, std::string_view>> labelUses_; ///< Level and name.
    Operands temporaries_;
    std::size_t temporariesInUse_ = 0;
    std::optional<Operand> carry_;
};

} // namespace warpdesk::emulator

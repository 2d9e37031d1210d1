#pragma once

#include "core/emulator/decode/expression.h"
#include "core/emulator/decode/lists.h"
#include "core/emulator/decode/opcode.h"
#include "core/emulator/decode/scope.h"

namespace warpdesk::emulator {

/// Turns one statement into instructions. The first refusal sticks, and whatever is asked for afterwards is a harmless
/// value of the right shape, so that the code for an opcode can read straight through.
class Decoder {
public:
    Decoder(Scope& scope, std::vector<Instruction>& code, int line, std::string_view opcodeText,
            std::vector<std::string_view> operands = {});

    Opcode opcode;

    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] Scope& scope() { return scope_; }
    [[nodiscard]] Linker& linker() { return scope_.linker(); }
    [[nodiscard]] Program& program() { return linker().program(); }

    /// `reason` is a sentence.
    void refuse(const QString& reason);
    /// For an Error of operations/, which names the opcode itself.
    void refuse(const Error& error);
    void require(bool condition, const char* reason);
    /// Refuses modifiers that nothing took, and reports the refusal if there is one.
    void finish();

    [[nodiscard]] int operandCount() const { return static_cast<int>(operands_.size()); }
    void expectOperands(int least, int most);
    void expectOperands(int count) { expectOperands(count, count); }
    /// Empty past the last.
    [[nodiscard]] std::string_view operand(int index) const { return index < operandCount() ? operands_[index] : ""; }
    DataType takeType();

    /// A register, "!p", a special register, a constant or the address of a variable.
    Operand source(std::string_view text, OperandType type);
    /// A register, or "_".
    Operand result(std::string_view text, OperandType type);
    /// How many registers "{a, b}", "p|q" or a vector register has; 1 for all else.
    int widthOf(std::string_view text);
    Operands sources(std::string_view text, OperandType type, int count);
    Operands results(std::string_view text, OperandType type, int count);
    /// "d" or "d|p": always both.
    Operands resultAndPredicate(std::string_view text, OperandType type);
    Address address(std::string_view text, Space space);
    Address addressInBrackets(std::string_view text, Space space);
    quint64 integer(std::string_view text);
    Operand constant(quint64 value) { return linker().constant(value); }

    void setGuard(std::string_view predicate, bool isNegated);
    /// Appends an instruction, under the statement's guard.
    void add(Instruction instruction);
    /// For the one that was added last.
    void markAsMove() { code_.back().onlyMoves = true; }

private:
    std::optional<Symbol> findRegister(std::string_view name);
    Operand checkWidth(Operand operand, std::string_view text, OperandType type);
    Operand namedSource(std::string_view name, std::string_view rest, OperandType type);
    bool hasRankInAddress(const Symbol& symbol);
    quint64 displacement(std::string_view text, const Symbol& symbol);
    Operands listOf(std::string_view text, OperandType type, int count, bool areResults);

    Scope& scope_;
    std::vector<Instruction>& code_;
    int line_;
    std::vector<std::string_view> operands_;
    std::optional<Operand> guard_;
    bool guardIsNegated_ = false;
    quint8 sharedArrays_ = 0; ///< Those that the statement names.
    QString refusal_;
};

} // namespace warpdesk::emulator

#include "core/emulator/decode/routine.h"

#include "core/emulator/decode/idioms.h"
#include "core/emulator/decode/layout.h"
#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/ptx/body.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

/// Each name is looked up through all scopes around it.
constexpr int maxScopeDepth = 256;

class RoutineDecoder {
public:
    RoutineDecoder(Linker& linker, const ptx::Function& function)
        : linker_(linker), module_(linker.module()), function_(function), scope_(linker, function) {}

    Routine decode(std::span<const Symbol> kernelParameters) {
        if (function_.body.isEmpty())
            return std::move(scope_.routine());
        if (function_.isEntry)
            for (std::size_t index = 0; index < kernelParameters.size(); ++index)
                scope_.declare(module_.view(function_.parameters[index].name), kernelParameters[index]);
        else
            declareSignature();
        ptx::forEachStatement(module_, function_, [&](const ptx::Statement& statement) {
            if (isAbandoned_)
                return;
            read(statement);
            checkLimits();
        });
        addEpilogue();

        Program& program = linker_.program();
        Routine& routine = scope_.routine();
        if (!isAbandoned_)
            resolveLabels();
        // A refused instruction may have operands that stand for nothing.
        if (linker_.refusals().isEmpty()) {
            recognizeIdioms(code_, routine.registers);
            program.acquires |= std::ranges::any_of(code_, &Instruction::acquires);
            routine.entry = static_cast<int>(program.code.size());
            appendInConvergentOrder(std::move(code_), program.code);
        }
        return std::move(routine);
    }

private:
    void checkLimits() {
        // Putting the blocks in order may add a jump for each instruction.
        const std::size_t instructions = linker_.program().code.size() + 2 * code_.size();
        const QString& name = scope_.routine().name;
        if (scope_.depth() > maxScopeDepth)
            linker_.refuse(lastLine_, fill("%1 nests its scopes more than %2 deep.", name, maxScopeDepth));
        else if (scope_.routine().registers > maxLiveRegisters)
            linker_.refuse(function_.line,
                           fill("%1 uses more than the emulator's %2 registers.", name, maxLiveRegisters));
        else if (instructions >> instructionNumberBits != 0)
            linker_.refuse(function_.line,
                           fill("With %1, the kernel has too many instructions for the emulator.", name));
        else if (!linker_.refusals().isFullOf(Problem::Unsupported))
            return;
        isAbandoned_ = true;
    }

    /// Results and parameters pass through the frame, also those that are declared as registers.
    void declareSignature() {
        Decoder decoder(scope_, code_, function_.line, "this function");
        for (const auto* list : {&function_.results, &function_.parameters}) {
            for (const ptx::Variable& variable : *list) {
                scope_.declare(variable);
                const Symbol symbol = scope_.find(module_.view(variable.name)).value_or(Symbol());
                const auto bytes = static_cast<quint32>(symbol.bytes);
                scope_.routine().signature.push_back(bytes);
                decoder.require(variable.space <= ptx::Space::Parameter && variable.registerCount == 0,
                                "A parameter is neither a .param nor a .reg.");
                if (symbol.kind != Symbol::Kind::Register)
                    continue;
                const quint32 place = scope_.addParameter("parameter " + module_.string(variable.name), bytes);
                if (list == &function_.results)
                    resultRegisters_.emplace_back(symbol, place);
                else
                    addFrameTransfer(decoder, symbol, place, false);
            }
        }
        decoder.finish();
    }

    /// Each "ret" jumps here, as does the end of the body.
    void addEpilogue() {
        epilogue_ = static_cast<int>(code_.size());
        Decoder decoder(scope_, code_, lastLine_, "ret");
        for (const auto& [symbol, place] : resultRegisters_)
            addFrameTransfer(decoder, symbol, place, true);
        addReturn(decoder);
        decoder.finish();
    }

    void read(const ptx::Statement& statement) {
        using enum ptx::Statement::Kind;
        const std::string_view name = module_.view(statement.name);
        lastLine_ = statement.line;
        switch (statement.kind) {
        case OpenScope: return scope_.open();
        case CloseScope: return scope_.close();
        case Location: return;
        case Instruction: return readInstruction(statement);
        case Other: return readDirective(statement);
        case Declaration:
            for (const ptx::Variable& variable : statement.variables)
                scope_.declare(variable);
            return;
        case Label:
            lastLabel_ = name;
            if (!scope_.defineLabel(name, static_cast<int>(code_.size())))
                linker_.refuse(statement.line, fill("The label %1 is defined twice.", excerpt(name)));
        }
    }

    void readInstruction(const ptx::Statement& statement) {
        std::vector<std::string_view> operands;
        operands.reserve(statement.operands.size());
        for (const ptx::Span operand : statement.operands)
            operands.push_back(module_.view(operand));
        const std::size_t first = code_.size();
        Decoder decoder(scope_, code_, statement.line, module_.view(statement.name), std::move(operands));
        if (!statement.guard.isEmpty())
            decoder.setGuard(module_.view(statement.guard), statement.guardIsNegated);
        decodeInstruction(decoder);
        decoder.finish();
        if (first < code_.size())
            code_[first].isCounted = true;
    }

    void readDirective(const ptx::Statement& statement) {
        const std::string_view name = module_.view(statement.name);
        if (name == ".branchtargets") {
            std::vector<int>& targets = scope_.branchTargets[lastLabel_] = {};
            for (const ptx::Span label : statement.operands)
                targets.push_back(scope_.useLabel(module_.view(label)));
        } else if (name != ".pragma" && name != ".callprototype" && name != ".calltargets" && name != ";") {
            linker_.refuse(statement.line,
                           fill("The emulator cannot read \"%1\".", excerpt(module_.view(statement.span))));
        }
    }

    void resolveLabels() {
        for (Instruction& instruction : code_) {
            for (int& target : instruction.targets) {
                const auto labelled = target == epilogueLabel ? epilogue_ : scope_.labelled(target);
                if (!labelled)
                    linker_.refuse(instruction.line, "This branch names a label that is not defined.");
                target = labelled.value_or(0);
            }
        }
    }

    Linker& linker_;
    const ptx::Module& module_;
    const ptx::Function& function_;
    Scope scope_;
    std::vector<Instruction> code_;
    std::vector<std::pair<Symbol, quint32>> resultRegisters_;
    std::string_view lastLabel_;
    int lastLine_ = function_.line;
    int epilogue_ = 0;
    bool isAbandoned_ = false; ///< Past a limit, the rest of the body is not decoded.
};

} // namespace

void decodeKernel(Linker& linker, const ptx::Function& kernel, std::span<const Symbol> parameters) {
    linker.routineOf(kernel);
    std::vector<Routine>& routines = linker.program().routines;
    while (routines.size() < linker.reached().size()) {
        routines.push_back(RoutineDecoder(linker, *linker.reached()[routines.size()]).decode(parameters));
        linker.initializeVariables();
    }
}

} // namespace warpdesk::emulator

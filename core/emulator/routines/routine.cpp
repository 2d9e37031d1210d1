#include "core/emulator/routines/routine.h"

#include "core/arch/hardware_limits.h"
#include "core/emulator/instructions/families.h"
#include "core/emulator/instructions/lowering.h"
#include "core/emulator/routines/idioms.h"
#include "core/emulator/routines/layout.h"
#include "core/ptx/body.h"
#include "core/ptx/tuner.h"

#include <algorithm>

namespace warpdesk::emulator {
namespace {

/// Each name is looked up through all scopes around it.
constexpr int maxScopeDepth = 256;
constexpr int instructionsPerClockReading = 4096;

/// What bounds the decoding of all of a kernel's functions together.
struct DecodingBudget {
    std::stop_token stop;
    QDeadlineTimer deadline;
    int instructions = 0;
    bool isLate = false;

    void spendInstruction() { isLate |= ++instructions % instructionsPerClockReading == 0 && deadline.hasExpired(); }
    [[nodiscard]] bool isSpent() const { return instructions > maxInstructions || isLate || stop.stop_requested(); }
};

void noteMemoryOrders(const std::vector<Instruction>& code, Program& program) {
    for (const Instruction& instruction : code) {
        program.releases |= instruction.order.releases;
        program.hasPartialSync |= instruction.order.releases;
        program.hasFlags |= instruction.observes && instruction.order.strength == Instruction::Strength::Atomic;
        program.dependsOnTiming |= instruction.observes && instruction.order.mayBeGlobal;
    }
}

class RoutineDecoder {
public:
    RoutineDecoder(Linker& linker, const ptx::Function& function, DecodingBudget& budget)
        : linker_(linker), module_(linker.module()), function_(function), budget_(budget), scope_(linker, function) {
        linker_.sendRefusalsTo(&refusals_);
    }
    ~RoutineDecoder() { linker_.sendRefusalsTo(nullptr); }
    Q_DISABLE_COPY_MOVE(RoutineDecoder)

    Routine decode(std::span<const Symbol> kernelParameters) {
        Routine& routine = scope_.routine();
        if (function_.body.isEmpty())
            return std::move(routine);
        if (function_.isEntry)
            for (std::size_t index = 0; index < kernelParameters.size(); ++index)
                scope_.declare(module_.view(function_.parameters[index].name), kernelParameters[index]);
        else
            declareSignature();
        const auto readWithinLimits = [&](const ptx::Statement& statement) {
            read(statement);
            checkLimits();
        };
        ptx::forEachStatement(module_, function_, readWithinLimits, abandon_.get_token());
        addEpilogue();
        if (!abandon_.stop_requested())
            resolveLabels();

        routine.refusals = findingsOf(refusals_.entries());
        // A refused instruction may have operands that stand for nothing.
        if (refusals_.isEmpty() && !abandon_.stop_requested()) {
            Program& program = linker_.program();
            recognizeIdioms(code_, routine.registers);
            noteMemoryOrders(code_, program);
            routine.entry = static_cast<int>(program.code.size());
            appendInConvergentOrder(std::move(code_), program.code);
        }
        return std::move(routine);
    }

    [[nodiscard]] KernelNames::OfRoutine names() const { return {&function_, scope_.symbols(), scope_.depot()}; }

private:
    void checkLimits() {
        const QString& name = scope_.routine().name;
        if (scope_.depth() > maxScopeDepth)
            linker_.refuse(lastLine_, fill("%1 nests its scopes more than %2 deep.", name, maxScopeDepth));
        else if (scope_.routine().declaredRegisters > maxLiveRegisters)
            linker_.refuse(function_.line,
                           fill("%1 uses more than the emulator's %2 registers.", name, maxLiveRegisters));
        else if (!budget_.isSpent() && !refusals_.isFullOf(Problem::Unsupported))
            return;
        abandon_.request_stop();
    }

    /// "name[]" takes the variable arguments of C. They stay in the caller's frame, and the name holds their address.
    void declareUnsizedParameter(Decoder& decoder, const ptx::Variable& variable) {
        const Symbol address{.kind = Symbol::Kind::Register, .first = scope_.addRegisters(1, 64), .bytes = 8};
        scope_.declare(module_.view(variable.name), address);
        const quint32 place = scope_.addParameter("parameter " + module_.string(variable.name), 8);
        scope_.routine().unsizedSlot = place;
        addFrameTransfer(decoder, address, place, false);
    }

    /// Results and parameters pass through the frame, also those that are declared as registers.
    void declareSignature() {
        Decoder decoder(scope_, code_, function_.line, "this function");
        for (const auto* list : {&function_.results, &function_.parameters}) {
            for (const ptx::Variable& variable : *list) {
                if (variable.count == 0 && list == &function_.parameters && &variable == &list->back()) {
                    declareUnsizedParameter(decoder, variable);
                    continue;
                }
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
        budget_.spendInstruction();
        std::vector<std::string_view> operands;
        operands.reserve(statement.operands.size());
        for (const ptx::Span operand : statement.operands)
            operands.push_back(module_.view(operand));
        std::string movedOffset;
        if (operands.size() == 3 && Depot::isPointerToIt(operands[1]))
            if (const auto offset = ptx::parseInteger(operands[2]))
                operands[2] = movedOffset = std::to_string(scope_.depot().moved(*offset));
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
    DecodingBudget& budget_;
    FindingLog refusals_;
    Scope scope_;
    std::vector<Instruction> code_;
    std::vector<std::pair<Symbol, quint32>> resultRegisters_;
    std::string_view lastLabel_;
    int lastLine_ = function_.line;
    int epilogue_ = 0;
    std::stop_source abandon_; ///< Past a limit, the rest of the body is not decoded.
};

void refuseWhatIsCalledByName(Linker& linker) {
    const std::vector<Routine>& routines = linker.program().routines;
    std::vector<bool> isSeen(routines.size());
    for (std::vector<int> open{0}; !open.empty();) {
        const int number = open.back();
        open.pop_back();
        if (isSeen[number])
            continue;
        isSeen[number] = true;
        for (const Finding& refusal : routines[number].refusals)
            linker.refuse(refusal.ptxLine, refusal.message, refusal.hint);
        open.insert(open.end(), routines[number].callees.begin(), routines[number].callees.end());
    }
}

/// What ptxas gives each thread of a kernel with `setmaxnreg`. Where the directives do not tell, it ignores those.
int entryRegistersOf(const ptx::Module& module, const ptx::Function& kernel) {
    constexpr qint64 registersPerSm = 65536;
    constexpr int unit = 8;
    const Tuning tuning = ptx::ownTuning(module, kernel);
    qint64 registers = std::clamp(tuning.maxRegisters.value_or(256), 1, 256);
    if (const auto bound = tuning.threadBound(); bound && tuning.minBlocksPerSm) {
        const qint64 warps = (std::min<qint64>(bound->volume(), maxThreadsPerBlock) + warpLanes - 1) / warpLanes;
        const auto resident =
            static_cast<qint64>(alignedUp(warps * std::max(*tuning.minBlocksPerSm, 1), 4)) * warpLanes;
        registers = std::min(registers, registersPerSm / resident / unit * unit);
    } else if (!tuning.maxRegisters) {
        return 0;
    }
    return static_cast<int>(alignedUp(registers, unit));
}

bool isDebugBuild(const ptx::Module& module) {
    const std::string_view rest =
        std::string_view(module.text.constData(), module.text.size()).substr(module.header.targetSpan.end);
    return rest.substr(0, rest.find('\n')).find("debug") != rest.npos;
}

Result<Program> decodeWithLayout(ModuleSymbols& symbols, const ptx::Function& kernel, const std::stop_token& stop,
                                 const QDeadlineTimer& deadline, const std::optional<SharedLayout>& layout,
                                 KernelNames* names) {
    Program program{.addressBits = symbols.memory().addressBits(), .isDebugBuild = isDebugBuild(symbols.module())};
    FindingLog refusals;
    Linker linker(symbols, program, refusals, layout);
    const std::vector<Symbol> parameters = linker.placeParameters(kernel);
    linker.routineOf(kernel);
    DecodingBudget budget{stop, deadline};
    std::vector<Routine>& routines = program.routines;
    if (names != nullptr)
        names->routines.clear();
    const auto decodeRoutine = [&](const ptx::Function& function) {
        RoutineDecoder decoder(linker, function, budget);
        Routine routine = decoder.decode(parameters);
        if (names != nullptr)
            names->routines.push_back(decoder.names());
        return routine;
    };
    while (routines.size() < linker.reached().size() && !budget.isSpent()) {
        routines.push_back(decodeRoutine(*linker.reached()[routines.size()]));
        linker.checkInitialValues();
        if (program.callsByPointer && routines.size() == linker.reached().size())
            linker.reachPointedTo();
    }
    if (stop.stop_requested())
        return stopped();
    if (budget.isLate)
        return fail(ErrorKind::TimedOut, "The emulator was still reading the kernel's code when its time was up.",
                    "Raise the time-out.");
    if (budget.instructions > maxInstructions)
        linker.refuse(kernel.line,
                      fill("With the functions that it can reach, the kernel has more than the emulator's %1 "
                           "instructions.",
                           maxInstructions),
                      "Unroll or inline less, or run it on a GPU.");
    else
        refuseWhatIsCalledByName(linker);
    program.refusals = findingsOf(refusals.entries());
    program.entryRegisters = program.tradesRegisters ? entryRegistersOf(symbols.module(), kernel) : 0;
    // Only now is it known which variables there are.
    if (program.hasTrueSharedAddresses && !layout && program.refusals.isEmpty())
        return decodeWithLayout(symbols, kernel, stop, deadline, layOutAsOnGpu(linker.sharedVariables()), names);
    if (names != nullptr)
        names->ofModule = linker.placed();
    return program;
}

} // namespace

Result<Program> decodeKernel(ModuleSymbols& symbols, const ptx::Function& kernel, const std::stop_token& stop,
                             const QDeadlineTimer& deadline, KernelNames* names) {
    return decodeWithLayout(symbols, kernel, stop, deadline, std::nullopt, names);
}

} // namespace warpdesk::emulator

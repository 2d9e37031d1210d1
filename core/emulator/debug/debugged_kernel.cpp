#include "core/emulator/debug/debugged_kernel.h"

#include "core/ptx/body.h"

#include <ranges>

namespace warpdesk::emulator {
namespace {

/// For the operand at that place: `cvt` names a type for each, and other instructions end with theirs.
std::optional<ElementType> floatTypeIn(std::string_view opcode, std::size_t operand) {
    const QStringList parts = toString(QByteArrayView(opcode)).split('.');
    const auto type = elementTypeNamed(parts.value(parts.size() - (parts.first() == "cvt" && operand == 0 ? 2 : 1)));
    return type && isFloat(*type) && parts.first() != "set" ? type : std::nullopt;
}

std::unordered_map<std::string_view, RegisterUse> registerUsesIn(const ptx::Module& module,
                                                                 const KernelNames::OfRoutine& routine) {
    std::unordered_map<std::string_view, RegisterUse> uses;
    for (const auto& [name, symbol] : routine.symbols)
        if (symbol.kind == Symbol::Kind::Register && symbol.registers == 1)
            uses[name].type = symbol.first.bits == 64   ? ElementType::I64
                              : symbol.first.bits <= 16 ? ElementType::I16
                                                        : ElementType::I32;
    ptx::forEachStatement(module, *routine.function, [&](const ptx::Statement& statement) {
        for (std::size_t index = 0; index < statement.operands.size(); ++index) {
            if (module.view(statement.operands[index]).starts_with('['))
                continue;
            ptx::forEachToken(module, statement.operands[index], [&](const ptx::Token& token) {
                const auto use = uses.find(token.text);
                if (use == uses.end())
                    return;
                if (index == 0)
                    use->second.firstLine = std::min(use->second.firstLine, statement.line);
                if (const auto type = floatTypeIn(module.view(statement.name), index);
                    type && sizeOf(*type) == sizeOf(use->second.type))
                    use->second.type = *type;
            });
        }
    });
    return uses;
}

} // namespace

std::optional<ThreadState> ThreadState::of(Warp& warp, int lane, const Warp* stepping) {
    for (const Strand& strand : warp.strands().all()) {
        if (!hasLane(strand.lanes, lane))
            continue;
        const bool hasBegun =
            strand.state >= Strand::State::Meeting || (&warp == stepping && &strand == &warp.strand());
        return ThreadState{&warp, &strand, std::max(strand.frame.next - (hasBegun ? 1 : 0), 0), lane};
    }
    return std::nullopt;
}

DebuggedKernel::DebuggedKernel(const ptx::Module& module, Program decoded, KernelNames decodedNames,
                               const QStringList& ownFiles)
    : program(std::move(decoded)), names(std::move(decodedNames)),
      types(debuginfo::readDebugInfo(module, debuginfo::Scopes::Read)),
      places(module, program, names, types.info(), ownFiles) {
    for (const KernelNames::OfRoutine& routine : names.routines)
        registers.push_back(registerUsesIn(module, routine));
}

QList<StackFrame> DebuggedKernel::stackOf(const ThreadState& thread) const {
    QList<StackFrame> stack;
    for (std::size_t depth = thread.strand->callers.size() + 1; depth-- > 0;)
        for (const InlineFrame& frame : places.framesAt(thread.instructionIn(depth)))
            stack.append(
                {&frame, depth, thread.call(depth).routine, places.lineOf(thread.instructionIn(depth), frame)});
    return stack;
}

StackFrame DebuggedKernel::ownFrameOf(const ThreadState& thread) const {
    const QList<StackFrame> stack = stackOf(thread);
    return *std::find_if(stack.begin(), stack.end() - 1, [](const StackFrame& frame) { return frame.code->isOwn; });
}

const Symbol* DebuggedKernel::symbolNamed(int routine, QByteArrayView name) const {
    for (const Symbols* symbols : {&names.routines[routine].symbols, &names.ofModule})
        if (const auto found = symbols->find({name.data(), static_cast<std::size_t>(name.size())});
            found != symbols->end())
            return &found->second;
    return nullptr;
}

std::vector<std::pair<const debuginfo::ScopeVariable*, debuginfo::PtxRange>>
DebuggedKernel::variablesOf(const StackFrame& frame) const {
    std::vector<std::pair<const debuginfo::ScopeVariable*, debuginfo::PtxRange>> found;
    for (int index = frame.code->scope; index != 0;) {
        const debuginfo::CodeScope& scope = types.info().scopes[index];
        const auto first = std::ssize(found);
        for (const debuginfo::ScopeVariable& variable : scope.variables | std::views::reverse)
            if (!variable.name.isEmpty() && (variable.isParameter || variable.line <= frame.code->source.line))
                found.emplace_back(&variable, scope.range);
        std::stable_sort(found.begin() + first, found.end(),
                         [](const auto& a, const auto& b) { return a.first->line > b.first->line; });
        index = scope.function.isEmpty() ? scope.parent : 0;
    }
    return found;
}

bool DebuggedKernel::hasVariables() const {
    return std::ranges::any_of(types.info().scopes,
                               [](const debuginfo::CodeScope& scope) { return !scope.variables.isEmpty(); });
}

} // namespace warpdesk::emulator

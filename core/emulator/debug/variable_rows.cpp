#include "core/emulator/debug/variable_rows.h"

#include "core/emulator/debug/evaluation.h"
#include "core/emulator/debug/value_text.h"

#include <QRegularExpression>
#include <QSet>

#include <ranges>

namespace warpdesk::emulator {
namespace {

constexpr qsizetype mostRows = 1000;
constexpr qint64 mostElementRows = 64;
constexpr std::size_t mostRegisterRows = 200;
constexpr int numbersPerCell = 8;

/// Those that have been written by now, the latest first.
QList<VariableRow> registerRowsOf(const DebuggedKernel& kernel, const StackFrame& frame, int ptxLine) {
    std::vector<std::pair<int, std::string_view>> written;
    for (const auto& [name, use] : kernel.registers[frame.routine])
        if (use.firstLine < ptxLine)
            written.emplace_back(-use.firstLine, name);
    std::ranges::sort(written);
    QList<VariableRow> rows;
    for (const auto& [order, name] : written | std::views::take(mostRegisterRows))
        rows.append({toString(QByteArrayView(name)), toString(QByteArrayView(name)), {}, 0, -order});
    return rows;
}

QList<VariableRow> memberRowsOf(const VariableRow& whole, const Value& value, const ValueTypes& types) {
    static const QRegularExpression isSimple(R"(\A[\w%$.\[\]]+\z)");
    const QString prefix = whole.expression.contains(isSimple) ? whole.expression : '(' + whole.expression + ')';
    const debuginfo::Type& type = types[value.type];
    const bool isPointer = value.pointsToType || type.kind == TypeKind::Pointer;
    const TypeId holder = isPointer && !value.pointsToType ? type.target : value.type;
    QList<VariableRow> rows;
    if (!types.numberIn(holder))
        for (const debuginfo::Member& member : types.membersOf(holder))
            rows.append({prefix + '.' + member.name, member.name, {}, whole.depth + 1});
    const qint64 extent = type.extents.value(0);
    if (rows.isEmpty() && (isPointer || type.kind == TypeKind::Array) &&
        types.sizeOf(isPointer ? holder : type.target) > 0)
        for (qint64 index = 0; index < (isPointer || extent == 0 ? numbersPerCell : std::min(extent, mostElementRows));
             ++index)
            rows.append({fill("%1[%2]", prefix, index), fill("[%1]", index), {}, whole.depth + 1});
    return rows;
}

} // namespace

QList<VariableRow> variableRowsOf(const DebuggedRun& run, const ThreadState& thread, const Warp* stepping,
                                  const StackFrame& frame, const DebugView& view) {
    const DebuggedKernel& kernel = run.kernel;
    QList<VariableRow> rows;
    for (const QString& watch : view.watches)
        rows.append({.expression = watch, .name = watch, .isWatch = true});
    QSet<QString> shadowing;
    QList<VariableRow> declared;
    for (const auto& [variable, range] : kernel.variablesOf(frame))
        if (!shadowing.contains(variable->name))
            declared.append({*shadowing.insert(variable->name), variable->name,
                             kernel.types.info().spelling(variable->type), 0, variable->line});
    rows += frame.code->scope != 0 && kernel.hasVariables()
                ? declared
                : registerRowsOf(kernel, frame, kernel.program.code[thread.instructionIn(frame.depth)].line);

    std::vector<std::optional<ThreadValues>> lanes(warpLanes);
    for (int lane = 0; lane < warpLanes; ++lane)
        if (const auto other = ThreadState::of(*thread.warp, lane, stepping);
            other && other->strand->callers.size() >= frame.depth && other->call(frame.depth).routine == frame.routine)
            lanes[lane].emplace(kernel, *other, frame);
    const ThreadValues own(kernel, thread, frame);
    for (qsizetype index = 0; index < rows.size(); ++index) {
        VariableRow& row = rows[index];
        const Result<Expression> expression = Expression::parse(row.expression);
        const auto valueIn = [&](const ThreadValues& values) {
            return expression.and_then([&](const Expression& parsed) { return evaluate(parsed, values); });
        };
        for (const std::optional<ThreadValues>& lane : lanes)
            row.values.append(lane ? textOf(valueIn(*lane), *lane, run.arrays, numbersPerCell) : QString());
        const Result<Value> value = valueIn(own);
        if (!value)
            continue;
        row.type = row.type.isEmpty() ? kernel.types.info().spelling(value->type) + (value->pointsToType ? "*" : "")
                                      : row.type;
        const QList<VariableRow> members = memberRowsOf(row, *value, kernel.types);
        row.hasMembers = !members.isEmpty();
        if (view.expanded.contains(row.expression) && rows.size() < mostRows)
            rows = rows.first(index + 1) + members + rows.sliced(index + 1);
    }
    return rows;
}

} // namespace warpdesk::emulator

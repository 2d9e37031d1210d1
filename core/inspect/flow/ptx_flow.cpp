#include "core/inspect/flow/ptx_flow.h"

#include "core/base/format.h"
#include "core/ptx/body.h"

#include <QRegularExpression>
#include <QSet>

namespace warpdesk {
namespace {

/// Inline assembly repeats a label in many pairs of braces, so a label is named by its scope too.
class PtxFlowReader {
public:
    explicit PtxFlowReader(const ptx::Module& module) : module_(module) {}

    void take(const ptx::Statement& statement) {
        using enum ptx::Statement::Kind;
        if (statement.kind == OpenScope) {
            parents_.append(std::exchange(scope_, static_cast<int>(parents_.size())));
        } else if (statement.kind == CloseScope) {
            scope_ = std::max(parents_[scope_], 0);
        } else if (statement.kind == Label) {
            add({.label = scoped(module_.string(statement.name), scope_)}, statement.line);
        } else if (statement.kind == Instruction) {
            add(instructionOf(statement), statement.line);
        } else if (statement.kind == Other && !read_.flow.isEmpty()) {
            takeBranchTable(module_.string(statement.span));
        }
    }

    PtxFlow finish() {
        QSet<QString> labels;
        for (const FlowLine& line : std::as_const(read_.flow))
            labels.insert(line.label);
        for (qsizetype index = 0; index < read_.flow.size(); ++index)
            for (QString& target : read_.flow[index].targets) {
                int scope = scopes_[index];
                while (scope > 0 && !labels.contains(scoped(target, scope)))
                    scope = parents_[scope];
                target = scoped(target, scope);
            }
        // nvcc writes many labels for debuggers alone, which would each start a block.
        QSet<QString> targets;
        for (const FlowLine& line : std::as_const(read_.flow))
            targets += QSet(line.targets.begin(), line.targets.end());
        PtxFlow kept;
        for (qsizetype index = 0; index < read_.flow.size(); ++index)
            if (const FlowLine& line = read_.flow.at(index); line.isInstruction() || targets.contains(line.label)) {
                kept.flow.append(line);
                kept.moduleLines.append(read_.moduleLines[index]);
            }
        return kept;
    }

private:
    static QString scoped(const QString& label, int scope) { return fill("%1 %2", label, scope); }

    void add(const FlowLine& line, int moduleLine) {
        read_.flow.append(line);
        read_.moduleLines.append(moduleLine);
        scopes_.append(scope_);
    }

    [[nodiscard]] FlowLine instructionOf(const ptx::Statement& statement) const {
        const QString opcode = module_.string(statement.name);
        const QString name = opcode.section('.', 0, 0);
        FlowLine line{.endsBlock = name == "bra" || name == "brx" || name == "ret" || name == "exit" || name == "trap",
                      .pollsBarrier = name == "mbarrier" && opcode.contains("_wait")};
        line.fallsThrough = !line.endsBlock || statement.guard.end > statement.guard.begin;
        if (name.startsWith("br") && line.endsBlock && !statement.operands.empty()) {
            const QString target = module_.string(statement.operands.back());
            line.targets = branchTables_.value(target, {target});
        }
        return line;
    }

    void takeBranchTable(const QString& text) {
        static const QRegularExpression separator(R"([\s,;]+)");
        if (text.startsWith(".branchtargets"))
            branchTables_.insert(read_.flow.last().label.section(' ', 0, 0),
                                 text.split(separator, Qt::SkipEmptyParts).sliced(1));
    }

    const ptx::Module& module_;
    PtxFlow read_;
    QList<int> scopes_;      ///< Of each line.
    QList<int> parents_{-1}; ///< Of each scope.
    int scope_ = 0;
    QHash<QString, QStringList> branchTables_;
};

} // namespace

PtxFlow flowOf(const ptx::Module& module, const ptx::Function& function) {
    PtxFlowReader reader(module);
    ptx::forEachStatement(module, function, [&](const ptx::Statement& statement) { reader.take(statement); });
    return reader.finish();
}

} // namespace warpdesk

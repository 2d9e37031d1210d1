#include "core/emulator/debug/code_places.h"

#include "core/base/demangle.h"
#include "core/ptx/body.h"
#include "core/ptx/source_map.h"

#include <QDir>

#include <set>

namespace warpdesk::emulator {
namespace {

using Chain = QList<InlineFrame>;
using PlacesByLine = std::unordered_map<int, CodePlaces::Place>;

/// Reads one function's statements in order. A line begins with the first of a row of instructions that stand on it.
class LineFinder {
public:
    LineFinder(const ptx::Module& module, const debuginfo::DebugInfo& info, const QStringList& ownFiles,
               bool isDebugBuild, std::vector<Chain>& chains)
        : module_(module), map_(module), info_(info), ownFiles_(ownFiles), isDebugBuild_(isDebugBuild),
          chains_(chains) {
        for (const ptx::FileDirective& file : module.files)
            files_.insert(file.index, module.path(file));
    }

    void read(const ptx::Function& function, PlacesByLine& places) {
        function_ = plainName(module_.string(function.name));
        chains_.push_back({{function_}});
        rows_.clear();
        open_.clear();
        signature_ = {};
        isInPrologue_ = false;
        places[function.line].chain = static_cast<int>(chains_.size()) - 1;
        ptx::forEachStatement(module_, function, [&](const ptx::Statement& statement) { read(statement, places); });
        markStarts(places);
    }

private:
    /// Instructions in a row that stand on one line.
    struct Row {
        QString key; ///< The line, and those that it was inlined into.
        int depth = 0;
        int first = 0;
        int firstWork = 0; ///< The first that is no plain jump; 0 for none.
    };

    void read(const ptx::Statement& statement, PlacesByLine& places) {
        using enum ptx::Statement::Kind;
        const std::string_view name = module_.view(statement.name);
        if (statement.kind == Location)
            isInPrologue_ = isDebugBuild_ && statement.position.column == 0;
        if (statement.kind == Label && name.find("tmp") == name.npos)
            keysOfBlock_.clear();
        mayHaveMoved_ |= statement.kind == Location || statement.kind == Label;
        if (statement.kind != Instruction)
            return;
        if (std::exchange(mayHaveMoved_, false))
            enter(statement.line);
        places[statement.line].chain = static_cast<int>(chains_.size()) - 1;
        const bool isJump = name.starts_with("bra");
        if (!rows_.empty() && rows_.back().firstWork == 0 && isRowOpen_ && !(isJump && statement.guard.isEmpty()))
            rows_.back().firstWork = statement.line;
        if (isJump)
            keysOfBlock_.clear();
    }

    void enter(int ptxLine) {
        if (Chain chain = chainAt(ptxLine); !chain.isEmpty() && chain != chains_.back())
            chains_.push_back(std::move(chain));
        const Chain& chain = chains_.back();
        if (isInPrologue_) {
            signature_ = rows_.empty() ? chain.first().source : signature_;
            return;
        }
        QStringList keys;
        for (auto frame = chain.rbegin(); frame != chain.rend() && frame->isOwn; ++frame)
            keys.append(fill("%1 %2:%3", keys.value(keys.size() - 1), frame->source.file, frame->source.line));
        const auto depth = static_cast<int>(std::ranges::mismatch(keys, open_).in1 - keys.begin());
        isRowOpen_ = !rows_.empty() && !keys.isEmpty() && rows_.back().key == keys.last();
        open_ = keys;
        // A debug build interleaves the ends of neighbouring lines. An optimised one repeats a line where it unrolls.
        if (depth == keys.size() || (!keysOfBlock_.insert(keys.last()).second && isDebugBuild_))
            return;
        rows_.push_back({keys.last(), depth, ptxLine});
        isRowOpen_ = true;
    }

    /// The jump that closes a loop stands on the loop's line, and leads to where that begins.
    void markStarts(PlacesByLine& places) {
        std::set<QString> working;
        for (const Row& row : rows_)
            if (row.firstWork != 0)
                working.insert(row.key);
        for (const Row& row : rows_) {
            if (row.firstWork == 0 && working.contains(row.key))
                continue;
            CodePlaces::Place& place = places[row.firstWork != 0 ? row.firstWork : row.first];
            place.startDepth = row.depth;
            place.signature = std::exchange(signature_, {});
        }
    }

    [[nodiscard]] InlineFrame frameOf(const QString& function, const SourceLine& source, int scope) const {
        const auto own = firstOwnLine({source}, ownFiles_);
        return {function, {own ? own->file : source.file, source.line}, scope, own.has_value()};
    }

    [[nodiscard]] int scopeAt(int ptxLine) const {
        for (int scope = 0;;) {
            const QList<int>& children = info_.scopes[scope].children;
            const auto inner =
                std::ranges::find_if(children, [&](int child) { return info_.scopes[child].range.holds(ptxLine); });
            if (inner == children.end())
                return scope;
            scope = *inner;
        }
    }

    /// A debug build tells of inlining by its scopes, and any other by its ".loc".
    [[nodiscard]] Chain chainAt(int ptxLine) const {
        const QList<SourceLine> origin = map_.originOf(ptxLine);
        Chain chain;
        SourceLine source = origin.value(0);
        for (int scope = origin.isEmpty() ? 0 : scopeAt(ptxLine), outer = scope; outer != 0;
             outer = info_.scopes[outer].parent) {
            const debuginfo::CodeScope& function = info_.scopes[outer];
            if (function.function.isEmpty())
                continue;
            chain.append(frameOf(function.function, source, std::exchange(scope, function.parent)));
            if (function.callLine == 0)
                return chain;
            source = {files_.value(function.callFile), function.callLine};
        }
        chain.clear();
        for (const SourceLine& line : origin)
            chain.append(frameOf(&line == &origin.last() ? function_ : "(inlined)", line, 0));
        return chain;
    }

    const ptx::Module& module_;
    ptx::SourceMap map_;
    const debuginfo::DebugInfo& info_;
    const QStringList& ownFiles_;
    bool isDebugBuild_;
    std::vector<Chain>& chains_;
    QHash<int, QString> files_;

    QString function_;
    CodeLine signature_;
    std::vector<Row> rows_;
    QStringList open_; ///< The keys of the lines that the last instruction is within, the outermost first.
    std::set<QString> keysOfBlock_;
    bool isRowOpen_ = false;
    bool isInPrologue_ = false;
    bool mayHaveMoved_ = true;
};

} // namespace

CodePlaces::CodePlaces(const ptx::Module& module, const Program& program, const KernelNames& names,
                       const debuginfo::DebugInfo& info, const QStringList& ownFiles)
    : program_(program), isPtx_(ownFiles.isEmpty()), chains_{{InlineFrame()}} {
    PlacesByLine byLine;
    LineFinder finder(module, info, ownFiles, program.isDebugBuild, chains_);
    for (const KernelNames::OfRoutine& routine : names.routines)
        finder.read(*routine.function, byLine);
    if (isPtx_)
        for (Chain& chain : chains_)
            chain = {{chain.first().function, chain.first().source, chain.first().scope, true}};
    int lastCounted = 0;
    for (const Instruction& instruction : program.code) {
        // Decoding adds instructions that stand on no line of their own.
        const auto found = byLine.find(instruction.line);
        Place& place = places_.emplace_back(found != byLine.end() ? found->second
                                                                  : Place{places_.empty() ? 0 : places_.back().chain});
        if (!instruction.isCounted || std::exchange(lastCounted, instruction.line) == instruction.line)
            place.startDepth = -1;
        else if (isPtx_)
            place.startDepth = 0;
    }
}

CodeLine CodePlaces::lineOf(int instruction, const InlineFrame& frame) const {
    return isPtx_ || frame.source.line == 0 ? CodeLine{{}, program_.code[instruction].line} : frame.source;
}

int CodePlaces::depthOf(int instruction) const {
    const Chain& chain = framesAt(instruction);
    return startsLine(instruction)
               ? places_[instruction].startDepth
               : static_cast<int>(chain.end() - std::ranges::find(chain, true, &InlineFrame::isOwn)) - 1;
}

QList<CodeLine> CodePlaces::linesStartedBy(int instruction) const {
    if (!startsLine(instruction))
        return {};
    const Chain& chain = framesAt(instruction);
    QList<CodeLine> lines{places_[instruction].signature};
    for (const InlineFrame& frame : chain.first(chain.size() - places_[instruction].startDepth))
        lines.append(lineOf(instruction, frame));
    return lines;
}

std::vector<int> CodePlaces::startsOf(const CodeLine& line) const {
    std::vector<int> starts;
    for (int instruction = 0; instruction < std::ssize(places_) && line.line > 0; ++instruction)
        if (line.file.isEmpty() && !isPtx_
                ? program_.code[instruction].isCounted && program_.code[instruction].line == line.line
                : linesStartedBy(instruction).contains(line))
            starts.push_back(instruction);
    return starts;
}

int CodePlaces::nextLineWithCode(const CodeLine& line) const {
    int next = 0;
    for (int instruction = 0; instruction < std::ssize(places_); ++instruction)
        for (const CodeLine& started : linesStartedBy(instruction))
            if (started.file == line.file && started.line > line.line && (next == 0 || started.line < next))
                next = started.line;
    return next;
}

} // namespace warpdesk::emulator

#include "core/ptx/source_map.h"

#include "core/ptx/body.h"

#include <QDir>

#include <algorithm>
#include <map>

namespace warpdesk {

std::optional<SourceLine> firstOwnLine(const QList<SourceLine>& origin, const QStringList& ownFiles) {
    for (const SourceLine& source : origin)
        for (const QString& file : ownFiles)
            if (QDir::cleanPath(file) == source.file)
                return SourceLine{file, source.line};
    return std::nullopt;
}

namespace ptx {

SourceMap::SourceMap(const Module& module) {
    for (const FileDirective& file : module.files)
        files_.insert(file.index, module.path(file));
    if (!files_.isEmpty())
        for (const Function& function : module.functions)
            add(module, function);
    std::vector<bool> isVisited(frames_.size());
    for (const Instruction& instruction : instructions_)
        for (int index = instruction.frame; index >= 0 && !isVisited[static_cast<std::size_t>(index)];) {
            isVisited[static_cast<std::size_t>(index)] = true;
            const Frame& frame = frames_[static_cast<std::size_t>(index)];
            linesWithCode_.insert({frame.file, frame.line});
            index = frame.caller;
        }
}

void SourceMap::add(const Module& module, const Function& function) {
    // "inlined_at" names a position; its own callers are those of the last ".loc" that had that position.
    std::map<SourcePosition, int> lastFrameAt;
    const auto addFrame = [&](const SourcePosition& position, int caller) {
        frames_.push_back({position.file, position.line, caller});
        return lastFrameAt[position] = static_cast<int>(frames_.size()) - 1;
    };
    int current = -1;
    forEachStatement(module, function, [&](const Statement& statement) {
        if (statement.kind == Statement::Kind::Location) {
            int caller = -1;
            if (const auto& at = statement.inlinedAt)
                caller = lastFrameAt.contains(*at) ? lastFrameAt[*at] : addFrame(*at, -1);
            const bool isFirst = std::exchange(current, addFrame(statement.position, caller)) < 0;
            if (isFirst) {
                const auto signature = module.view({function.span.begin, function.body.begin});
                instructions_.push_back(
                    {function.line, function.line + static_cast<int>(std::ranges::count(signature, '\n')), current});
            }
        } else if (statement.kind == Statement::Kind::Instruction && current >= 0) {
            const auto more = static_cast<int>(std::ranges::count(module.view(statement.span), '\n'));
            instructions_.push_back({statement.line, statement.line + more, current});
        }
    });
}

QList<SourceLine> SourceMap::originOf(int ptxLine) const {
    const auto found = std::ranges::lower_bound(instructions_, ptxLine, {}, &Instruction::last);
    QList<SourceLine> origin;
    if (found == instructions_.end() || found->first > ptxLine)
        return origin;
    for (int index = found->frame; index >= 0;) {
        const Frame& frame = frames_[static_cast<std::size_t>(index)];
        if (frame.line > 0)
            origin.append({files_.value(frame.file), frame.line});
        index = frame.caller;
    }
    return origin;
}

bool SourceMap::hasCodeFor(const SourceLine& source) const {
    return std::ranges::any_of(files_.keys(source.file),
                               [&](int file) { return linesWithCode_.contains({file, source.line}); });
}

QList<int> SourceMap::ptxLinesOf(const SourceLine& source) const {
    const QList<int> files = files_.keys(source.file);
    // A caller always precedes the frames inlined into it.
    std::vector<bool> matches;
    matches.reserve(frames_.size());
    for (const Frame& frame : frames_)
        matches.push_back((frame.line == source.line && files.contains(frame.file)) ||
                          (frame.caller >= 0 && matches[static_cast<std::size_t>(frame.caller)]));
    QList<int> lines;
    for (const Instruction& instruction : instructions_)
        if (matches[static_cast<std::size_t>(instruction.frame)])
            for (int line = instruction.first; line <= instruction.last; ++line)
                lines.append(line);
    return lines;
}

} // namespace ptx
} // namespace warpdesk

#include "core/project/compiler_call.h"

#include "core/project/command_words.h"
#include "core/project/project_files.h"

#include <QRegularExpression>

namespace warpdesk {
namespace {

bool namesCompiler(const QString& word) {
    static const QRegularExpression compiler(
        R"(\A([^=-][^=]*/|/)?(\w[\w.]*-)*(nvcc|clang(\+\+)?|gcc|g\+\+|cc|c\+\+)(-[\d.]+)?\z)");
    return word.contains(compiler);
}

/// Where in `words` the compiler is. One of an unknown name, such as a wrapper script, is the last word before a flag.
qsizetype compilerPosition(const QStringList& words) {
    if (const auto named = std::ranges::find_if(words, namesCompiler); named != words.end())
        return named - words.begin();
    const auto flag = std::ranges::find_if(words, [](const QString& word) { return word.startsWith('-'); });
    return std::max<qsizetype>(0, flag - words.begin() - 1);
}

} // namespace

Result<CompilerCall> compilerCallOf(const DatabaseEntry& entry, const QString& database) {
    const ShellLine line =
        entry.arguments.isEmpty() ? WD_TRY(splitShellLine(entry.command)) : ShellLine{{entry.arguments}};
    QString folder = entry.folder;
    QStringList words;
    for (const QStringList& command : line.commands) {
        if (command.first() == "cd")
            folder = absolutePathIn(folder, command.value(1));
        else if (command.size() > words.size() || std::ranges::any_of(command, namesCompiler))
            words = command;
        if (std::ranges::any_of(words, namesCompiler))
            break;
    }
    if (words.isEmpty())
        return fail(ErrorKind::BadInput, "It names no compiler.");

    const qsizetype position = compilerPosition(words);
    const QString program = words[position].section('/', -1);
    words = words.sliced(position + 1);
    const bool hasCudaEnding = entry.file.endsWith(".cu");
    const bool isNvcc = program.contains("nvcc") || (!namesCompiler(program) && hasCudaEnding);
    const QString language = words.contains("-x") ? words.value(words.indexOf("-x") + 1) : QString();
    return CompilerCall{program,
                        {words, isNvcc ? Dialect::Nvcc : Dialect::Clang, folder, database, entry.file},
                        hasCudaEnding || language == "cu" || language == "cuda" || words.contains("-xcuda"),
                        line.expands};
}

} // namespace warpdesk

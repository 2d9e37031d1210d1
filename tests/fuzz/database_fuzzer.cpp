#include "core/project/compiler_call.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/scratch_file.h"

namespace warpdesk::fuzz {

/// The input is a compile_commands.json if it starts like one, and otherwise a build.ninja.
void tryInput(const QByteArray& input) {
    const QString path = fileHolding(input.startsWith('[') ? "compile_commands.json" : "build.ninja", input);
    const Result<Database> database = readDatabase(path);
    if (!database)
        return;
    for (const DatabaseEntry& entry : database->entries) {
        Q_ASSERT(entry.file.startsWith('/'));
        if (const Result<CompilerCall> call = compilerCallOf(entry, path))
            std::ignore = readCompilerFlags(call->arguments);
    }
}

} // namespace warpdesk::fuzz

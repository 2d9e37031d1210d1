#include "core/compile/front_end.h"

#include "core/base/files.h"
#include "core/compile/front_end_log.h"

#include <QFileInfo>

namespace warpdesk {

Result<QByteArray> readToolOutput(const ScratchFolder& scratch, const QString& name) {
    const QString path = scratch.filePath(name);
    return QFileInfo::exists(path) ? readFile(path) : Result<QByteArray>(QByteArray());
}

Result<Translation> finishTranslation(const QString& tool, const ProcessResult& result, const QByteArray& ptx,
                                      const StagedSource& source, LogEntry& entry) {
    Translation translation{.diagnostics = parseFrontEndLog(result.messages())};
    source.restore(translation.diagnostics);
    entry.output = source.restorePaths(entry.output);
    if (result.exitCode == 0 && !ptx.isEmpty())
        translation.ptx = source.restorePtx(ptx);
    else if (!hasErrors(translation.diagnostics) || result.messages().contains("died due to signal"))
        return tl::unexpected(crashError(tool, {.code = result.exitCode}, entry.output.toUtf8()));
    return translation;
}

} // namespace warpdesk

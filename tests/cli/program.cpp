#include "tests/cli/program.h"

#include <QJsonDocument>

namespace warpdesk::test {

QJsonObject Reply::error() const {
    for (const QJsonValue diagnostic : json["diagnostics"].toArray())
        if (diagnostic["severity"] == "error")
            return diagnostic.toObject();
    return {};
}

QString cliProgram() {
    return QCoreApplication::applicationDirPath() + "/warpdesk-cli";
}

Reply replyOf(Command command) {
    command.environment.insert("CUDA_VISIBLE_DEVICES", "-1");
    const auto result = run(command, {});
    if (!result)
        return {.errors = result.error().text().toUtf8()};
    return {result->exitCode, result->output, result->errors, QJsonDocument::fromJson(result->output).object()};
}

Reply cli(const QStringList& arguments, const Variables& variables, const QString& folder) {
    return replyOf({cliProgram(), arguments, folder, variables});
}

Reply cliJson(const QStringList& arguments, const Variables& variables, const QString& folder) {
    return cli(arguments + QStringList{"--json"}, variables, folder);
}

Variables withDouble() {
    return {{"LD_LIBRARY_PATH", doublesFolder()}};
}

Variables withoutToolkit() {
    return {{"WARPDESK_TOOLKITS", "/nonexistent"}};
}

QString jitSample(const QString& name) {
    return sourcePath("tests/data/jit/" + name);
}

} // namespace warpdesk::test

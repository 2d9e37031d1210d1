#pragma once

#include "tests/support/fixtures.h"

#include <QJsonArray>
#include <QJsonObject>

namespace warpdesk::test {

using Variables = QMap<QString, QString>;

struct Reply {
    int exitCode = -1;
    QByteArray output;
    QByteArray errors;
    QJsonObject json; ///< Empty unless all of the output is one object.

    QJsonValue operator[](const char* key) const { return json[key]; }
    /// The first diagnostic that is an error.
    [[nodiscard]] QJsonObject error() const;
    /// The end of both streams, for the message of a failed check.
    [[nodiscard]] QByteArray shown() const { return output.right(600) + errors.right(300); }
};

[[nodiscard]] QString cliProgram();

/// The machine's own GPUs are hidden, so that results are the same everywhere.
[[nodiscard]] Reply replyOf(Command command);
/// Runs the real program.
[[nodiscard]] Reply cli(const QStringList& arguments, const Variables& variables = {}, const QString& folder = {});
/// The same with --json.
[[nodiscard]] Reply cliJson(const QStringList& arguments, const Variables& variables = {}, const QString& folder = {});

/// Selects tests/doubles as the driver.
[[nodiscard]] Variables withDouble();
/// Hides every toolkit.
[[nodiscard]] Variables withoutToolkit();

/// A file of tests/data/jit.
[[nodiscard]] QString jitSample(const QString& name);

} // namespace warpdesk::test

#define WD_COMPARE_EXIT(reply, code) QVERIFY2((reply).exitCode == (code), (reply).shown())

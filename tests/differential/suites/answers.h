#pragma once

#include "tests/differential/suites/suite.h"

/// A suite's answers are a text file with a line for each case: the answer, a tab and the case's name. An answer is
/// "#" and a digest of the results, or the results themselves, compressed and in base64.
namespace warpdesk::test::differential {

/// Only a case with a tolerance needs its values, unless all are wanted.
[[nodiscard]] QByteArray answerLine(const Case& tested, const QByteArray& results, bool wantsValues);

/// By the case's name; empty where the file is missing.
[[nodiscard]] QHash<QString, QByteArray> readAnswers(const QString& path);

/// How the results differ from the answer; empty if they agree.
[[nodiscard]] QString disagreement(const Case& tested, const QByteArray& results, const QByteArray& answer);

} // namespace warpdesk::test::differential

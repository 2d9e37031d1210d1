#pragma once

#include <QString>

namespace warpdesk::test::differential {

/// A column "suite" with a row for each suite of the folder.
void addSuiteRows(const QString& folder);

/// Fails the running test unless the emulator, with all checks on, finds nothing in any case of the suite and gives the
/// GPU's answers. WARPDESK_ANSWERS in the environment names another folder of answers than the committed one.
void verifyAgreement(const QString& suiteName);

} // namespace warpdesk::test::differential

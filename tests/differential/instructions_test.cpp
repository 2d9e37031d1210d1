#include "tests/differential/agreement.h"
#include "tests/support/registry.h"

#include <QTest>

namespace warpdesk::test::differential {

class InstructionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithTheGpu_data() { addSuiteRows("instructions"); }
    void agreeWithTheGpu() {
        QFETCH(QString, suite);
        verifyAgreement(suite);
    }
};

WD_REGISTER_TEST(InstructionsTest)

} // namespace warpdesk::test::differential

#include "instructions_test.moc"

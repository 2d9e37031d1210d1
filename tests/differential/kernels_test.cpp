#include "tests/differential/agreement.h"
#include "tests/support/registry.h"

#include <QTest>

namespace warpdesk::test::differential {

class KernelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithTheGpu_data() { addSuiteRows("kernels"); }
    void agreeWithTheGpu() {
        QFETCH(QString, suite);
        verifyAgreement(suite);
    }
};

WD_REGISTER_TEST(KernelsTest)

} // namespace warpdesk::test::differential

#include "kernels_test.moc"

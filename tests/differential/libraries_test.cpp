#include "tests/differential/agreement.h"
#include "tests/support/registry.h"

#include <QTest>

namespace warpdesk::test::differential {

class LibrariesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithTheGpu_data() { addSuiteRows("libraries"); }
    void agreeWithTheGpu() {
        QFETCH(QString, suite);
        verifyAgreement(suite);
    }
};

WD_REGISTER_TEST(LibrariesTest)

} // namespace warpdesk::test::differential

#include "libraries_test.moc"

#include "core/base/stage_cache.h"
#include "tests/support/registry.h"

#include <QTest>

namespace warpdesk::test {

class StageCacheTest : public QObject {
    Q_OBJECT

    struct Empty {
        [[nodiscard]] static qsizetype bytes() { return 0; }
    };

private Q_SLOTS:
    void aLogCountsAgainstTheBudget() {
        // 48 MiB, so that two fit.
        const QString output(qsizetype{24} << 20, 'x');
        StageCache<Empty> cache;
        QList<int> computed;
        for (const int input : {1, 2, 1, 3, 1, 2}) {
            Log log;
            const auto compute = [&](Log& steps) -> Result<Empty> {
                computed.append(input);
                steps.append({.output = output});
                return Empty();
            };
            QVERIFY(cache.get(input, log, compute));
        }
        QCOMPARE(computed, QList<int>({1, 2, 3, 2}));
    }
};

WD_REGISTER_TEST(StageCacheTest)

} // namespace warpdesk::test

#include "stage_cache_test.moc"

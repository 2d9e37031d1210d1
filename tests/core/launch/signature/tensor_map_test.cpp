#include "core/launch/data/tensor_map_bits.h"
#include "core/launch/signature/binding.h"
#include "core/launch/signature/tensor_map_text.h"
#include "tests/support/builds.h"

namespace warpdesk::test {

class TensorMapTest : public QObject {
    Q_OBJECT

    const Slot slot_{
        .kind = Slot::Kind::Struct, .name = "map", .size = TensorMap::bytes, .alignment = TensorMap::alignment};

private Q_SLOTS:
    void listsRunAsAShapeDoes() {
        const Result<Binding> bound = bind(slot_,
                                           " tensormap( f32[3,40,64]=iota, box=[1, "
                                           "8,32],swizzle=128,extents=[3,33,60],step=[1,2,1],outside=nan,as=tf32 )",
                                           {});
        QVERIFY2(bound, qPrintable(bound ? QString() : bound.error().text()));
        const TensorMap expected{.dataType = TensorMap::Tf32,
                                 .extents = {60, 33, 3},
                                 .strides = {256, 10240},
                                 .box = {32, 8, 1},
                                 .elementSteps = {1, 2, 1},
                                 .swizzle = TensorMap::Swizzle128,
                                 .outOfBoundsFill = 1};
        QVERIFY(bound->tensorMap == expected);
        QCOMPARE(bound->pointees.value(0).size(), 3 * 40 * 64 * 4);
    }

    void aFileMayHaveAnyName() {
        const auto text = TensorMapText::parse("tensormap(@a, b (box=1).npy,box=[8,8])");
        QCOMPARE(text.value_or(TensorMapText()).tensor, "@a, b (box=1).npy");
        QCOMPARE(toString(text.value_or(TensorMapText())), "tensormap(@a, b (box=1).npy,box=[8,8])");
    }

    void aMapComesBackFromItsBytes() {
        TensorMap map = bind(slot_, "tensormap(bf16[2,3,4,5,64]=zeros,box=[1,2,3,4,16],swizzle=32)", {})
                            ->tensorMap.value_or(TensorMap());
        map.address = 0x7f1234567800;
        const QByteArray bytes = encodeTensorMap(map);
        QVERIFY(decodeTensorMap(
                    std::as_bytes(std::span<const char, TensorMap::bytes>(bytes.constData(), bytes.size()))) == map);
    }

    void whatTheDriverWouldRefuseIsNamed_data() {
        QTest::addColumn<QString>("part");
        const std::initializer_list<std::pair<const char*, const char*>> cases{
            {"f16[64,64]=zeros", "no box"},
            {"f16[64,64]=zeros,box=[64]", "2 dimensions"},
            {"f16[64,64]=zeros,box=[8,0]", "box"},
            {"f16[512,64]=zeros,box=[512,64]", "256"},
            {"f16[64,64]=zeros,box=[8,4]", "16"},
            {"f16[64,60]=zeros,box=[8,8]", "16"},
            {"f16[64,128]=zeros,box=[8,128],swizzle=128", "swizzle"},
            {"f16[64,64]=zeros,box=[8,8],swizzle=100", "0, 32, 64, 128"},
            {"f16[64,64]=zeros,box=[8,8],extents=[65,64]", "larger"},
            {"i32[64,64]=zeros,box=[8,8],outside=nan", "floats"},
            {"f16[64,64]=zeros,box=[8,8],as=tf32", "tensor of f32"},
            {"f16[2,2,2,2,2,8]=zeros,box=[1,1,1,1,1,8]", "1 to 5"}};
        for (const auto& [text, part] : cases)
            QTest::newRow(text) << part;
    }

    void whatTheDriverWouldRefuseIsNamed() {
        QFETCH(QString, part);
        const Result<> checked = checkValue(slot_, fill("tensormap(%1)", QTest::currentDataTag()));
        QVERIFY(!checked);
        QCOMPARE(checked.error().kind, ErrorKind::BadInput);
        WD_VERIFY_CONTAINS(checked.error().text(), part);
    }
};

WD_REGISTER_TEST(TensorMapTest)

} // namespace warpdesk::test

#include "tensor_map_test.moc"

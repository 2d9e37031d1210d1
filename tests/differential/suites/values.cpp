#include "tests/differential/suites/values.h"

#include <QFloat16>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <map>
#include <random>
#include <vector>

namespace warpdesk::test::differential {
namespace {

/// Its output is the same in every standard library, which that of the distributions is not.
using Random = std::mt19937_64;

struct ValueKind {
    int bytes = 4;
    std::vector<quint64> edges;
    std::function<quint64(Random&)> draw;
};

constexpr quint64 bit(int place) {
    return quint64{1} << place;
}

int below(Random& random, int bound) {
    return static_cast<int>(random() % static_cast<quint64>(bound));
}

ValueKind integerKind(int bits) {
    const quint64 sign = bit(bits - 1);
    std::vector<quint64> edges{0x5555555555555555, 0x80007fff80007fff, 0x7f80ff017f80ff01, sign - 1, sign, sign + 1};
    for (const qint64 value :
         {0,       1,        2,        3,         7,  127, 128, 255,  256,  0x7fff,  0x8000, 0xffff,
          0x10000, 0x7fffff, 0x800000, 0x1000001, -1, -2,  -7,  -128, -129, -0x8000, -0x8001})
        edges.push_back(static_cast<quint64>(value));
    edges.insert(edges.end(), {bit(bits / 2 - 1) - 1, bit(bits / 2 - 1), bit(bits / 2) - 1});
    return {bits / 8, edges, [bits](Random& random) {
                quint64 value = random() >> (64 - bits);
                if (below(random, 3) == 0)
                    return value;
                value >>= below(random, bits);
                // Few significant bits make ties for the conversions.
                if (below(random, 2) == 0)
                    value <<= below(random, bits);
                return below(random, 3) == 0 ? 0 - value : value;
            }};
}

quint64 randomFraction(Random& random, int bits) {
    const quint64 any = random();
    const quint64 upper = ~quint64{0} << below(random, bits + 1);
    const std::array choices{any, any, any & upper, (any & upper) + 1, (any & upper) - 1, upper};
    return choices[random() % choices.size()] & (bit(bits) - 1);
}

int randomExponent(Random& random, int bias) {
    // Where some integer or float type ends.
    constexpr std::array limits{7, 8, 15, 16, 31, 32, 63, 64, 127, -7, -10, -15, -17, -25, -127, -134, -150};
    const std::array choices{bias - 3 + below(random, 7),
                             bias - 3 + below(random, 7),
                             bias - 14 + below(random, 29),
                             below(random, 2 * bias + 1),
                             below(random, 3),
                             bias + limits[random() % limits.size()],
                             bias + limits[random() % limits.size()] + 1};
    return std::clamp(choices[random() % choices.size()], 0, 2 * bias);
}

ValueKind floatKind(int exponentBits, int fractionBits) {
    const int bias = (1 << (exponentBits - 1)) - 1;
    const quint64 sign = bit(exponentBits + fractionBits);
    const quint64 unit = bit(fractionBits);
    const quint64 infinity = sign - unit;
    const quint64 one = static_cast<quint64>(bias) * unit;
    const quint64 halfPlace = one - static_cast<quint64>(fractionBits + 1) * unit;
    std::vector<quint64> edges{
        infinity + unit / 2, infinity + 5, sign + infinity + unit / 2 + 9, one + 1, one - 2, unit + 1};
    for (const quint64 size : {quint64{0}, quint64{1}, unit - 1, unit, halfPlace, one - unit, one - 1, one,
                               one + unit / 2, one + unit + unit / 4, infinity - unit, infinity - 1, infinity})
        edges.insert(edges.end(), {size, sign + size});
    return {(exponentBits + fractionBits + 1) / 8, edges, [=](Random& random) {
                const auto exponent = static_cast<quint64>(randomExponent(random, bias));
                const quint64 fraction = randomFraction(random, fractionBits);
                return (random() & sign) | exponent * unit | fraction;
            }};
}

ValueKind packedKind(const ValueKind& half) {
    ValueKind kind{.draw = [half](Random& random) {
        const quint64 upper = half.draw(random);
        return upper << 16 | (half.draw(random) & 0xffff);
    }};
    for (std::size_t index = 0; index < half.edges.size(); ++index)
        kind.edges.push_back(half.edges[(index + 7) % half.edges.size()] << 16 | half.edges[index]);
    return kind;
}

ValueKind boundedKind(int bound, std::vector<quint64> edges = {}) {
    return {4, std::move(edges), [bound](Random& random) { return static_cast<quint64>(below(random, bound)); }};
}

/// Of either sign, and a few steps from `centre`.
ValueKind neighboursKind(int bytes, quint64 centre, quint64 step = 1) {
    return {bytes, {}, [=](Random& random) {
                const quint64 size = centre + static_cast<quint64>(below(random, 25) - 12) * step;
                return size | (random() & bit(8 * bytes - 1));
            }};
}

/// Adds `name` + "f32" and so on, for numbers that `draw` gives.
void addNumberKinds(std::map<QString, ValueKind>& kinds, const QString& name, double (*draw)(Random&)) {
    const auto single = [draw](Random& random) { return std::bit_cast<quint32>(static_cast<float>(draw(random))); };
    kinds[name + "f64"] = {8, {}, [draw](Random& random) { return std::bit_cast<quint64>(draw(random)); }};
    kinds[name + "f32"] = {4, {}, single};
    kinds[name + "bf16"] = {2, {}, [single](Random& random) { return single(random) >> 16; }};
    // Cut to f16's precision first, as Qt's rounding depends on the processor.
    kinds[name + "f16"] = {2, {}, [single](Random& random) {
                               return std::bit_cast<quint16>(qfloat16(std::bit_cast<float>(single(random) & ~0x1fffU)));
                           }};
    kinds[name + "f16x2"] = packedKind(kinds[name + "f16"]);
    kinds[name + "bf16x2"] = packedKind(kinds[name + "bf16"]);
}

double unitNumber(Random& random) {
    const double size = 0x1p-10 + static_cast<double>(random() >> 11) * 0x1.ff8p-54;
    return below(random, 2) == 0 ? size : -size;
}

ValueKind angleKind(double largest) {
    return {4, {0, 0x80000000, 1, 0x7f800000, 0xff800000, 0xffc00001}, [largest](Random& random) {
                return std::bit_cast<quint32>(static_cast<float>(unitNumber(random) * largest));
            }};
}

std::map<QString, ValueKind> makeValueKinds() {
    std::map<QString, ValueKind> kinds{{"f16", floatKind(5, 10)},
                                       {"bf16", floatKind(8, 7)},
                                       {"f32", floatKind(8, 23)},
                                       {"f64", floatKind(11, 52)},
                                       {"pred", boundedKind(2)},
                                       {"few", boundedKind(5)},
                                       {"lane", boundedKind(32)},
                                       {"byte", boundedKind(256)},
                                       {"raw", {4, {}, [](Random& random) { return random(); }}}};
    for (const int bits : {8, 16, 32, 64})
        for (const char letter : {'b', 'u', 's'})
            kinds[letter + QString::number(bits)] = integerKind(std::max(bits, 16));
    for (const QString half : {"u16", "s16", "f16", "bf16"})
        kinds[half + "x2"] = packedKind(kinds[half]);
    kinds["count"] = boundedKind(70, {0,  1,  2,  7,  8,  15,  16,  17,  24,  31,  32,         33,
                                      48, 63, 64, 65, 96, 128, 255, 256, 257, 288, 0x80000000, 0xffffffff});
    kinds["field"] = boundedKind(70, {0, 1, 7, 8, 16, 31, 32, 33, 63, 64, 65, 128, 255});
    kinds["step"] = {4, {}, [](Random& random) { return static_cast<quint64>(below(random, 41) - 20); }};
    // Four fp8 numbers of either format that are powers of two, from 1/8 to 1.
    kinds["powers8"] = {4, {}, [](Random& random) { return (random() & 0x88888888) | 0x30303030; }};
    // Four fp8 numbers of either format that are finite, and at most 1 in size.
    kinds["unit8"] = {4, {}, [](Random& random) { return random() & 0xb7b7b7b7; }};
    kinds["angle"] = angleKind(3.14);
    kinds["wide_angle"] = angleKind(314);
    kinds["one_f16"] = neighboursKind(2, 0x3c00);
    kinds["one_f32"] = neighboursKind(4, 0x3f800000);
    kinds["least_f16"] = neighboursKind(2, 0x0400);
    kinds["least_f32"] = neighboursKind(4, 0x00800000);
    kinds["inverse_least_f32"] = neighboursKind(4, 0x7e800000);
    kinds["least_f32_as_f64"] = neighboursKind(8, 0x3810000000000000, bit(27));
    addNumberKinds(kinds, "unit_", unitNumber);
    // Their sums of products are exact in every format.
    addNumberKinds(kinds, "whole_", [](Random& random) { return below(random, 9) - 4.0; });
    return kinds;
}

const ValueKind& valueKind(const QString& name) {
    static const std::map<QString, ValueKind> kinds = makeValueKinds();
    const auto found = kinds.find(name);
    if (found == kinds.end())
        qFatal("There is no kind of value named %s.", qPrintable(name));
    return found->second;
}

QByteArray generateValues(const ValueKind& kind, int count, int place, std::size_t edgeCount) {
    Random random(static_cast<quint64>(place) + 1);
    const std::size_t edges = kind.edges.size();
    QByteArray bytes;
    for (std::size_t index = 0; index < static_cast<std::size_t>(count); ++index) {
        quint64 value = kind.draw(random);
        if (index < edgeCount && edges > 0)
            value = kind.edges[(place == 0 ? index : place == 1 ? index / 32 : random()) % edges];
        bytes.append(reinterpret_cast<const char*>(&value), kind.bytes);
    }
    return bytes;
}

} // namespace

int bytesOf(const QString& kind) {
    return valueKind(kind).bytes;
}

QByteArray randomValues(const QString& kind, int count, int place) {
    return generateValues(valueKind(kind), count, place, 0);
}

QByteArray operandValues(const QString& kind, int count, int place, bool isOnlyOperand) {
    static std::map<std::tuple<QString, int, int, bool>, QByteArray> made;
    QByteArray& values = made[{kind, count, place, isOnlyOperand}];
    if (values.isEmpty())
        values =
            generateValues(valueKind(kind), count, place, static_cast<std::size_t>(isOnlyOperand ? 32 : count / 2));
    return values;
}

quint64 elementAt(QByteArrayView bytes, qsizetype index, int elementBytes) {
    quint64 value = 0;
    std::memcpy(&value, bytes.constData() + index * elementBytes, static_cast<std::size_t>(elementBytes));
    return value;
}

} // namespace warpdesk::test::differential

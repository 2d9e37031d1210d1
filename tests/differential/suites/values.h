#pragma once

#include <QByteArray>
#include <QString>

/// The values that the GPU and the emulator are both given. They depend on nothing but the arguments.
namespace warpdesk::test::differential {

/// A kind of value: a PTX type, or one of the narrower sets that values.cpp lists.
[[nodiscard]] int bytesOf(const QString& kind);

/// Seeded values for a kernel's argument number `place`.
[[nodiscard]] QByteArray randomValues(const QString& kind, int count, int place);

/// The values of an instruction's operand number `place`. They start with the kind's edge cases, in every pairing for
/// the first two operands, and at least half of them are random.
[[nodiscard]] QByteArray operandValues(const QString& kind, int count, int place, bool isOnlyOperand);

[[nodiscard]] quint64 elementAt(QByteArrayView bytes, qsizetype index, int elementBytes);

} // namespace warpdesk::test::differential

#include "core/inspect/debuginfo/debug_info.h"
#include "core/launch/signature/slot_types.h"
#include "tests/fuzz/fuzzer.h"

namespace warpdesk::fuzz {
namespace {

/// Mutated text seldom stays a list of numbers. So where the input has a form feed, pairs of bytes behind it each
/// change one number of the text: the first byte says how many numbers to go on, and the second gives the value.
QByteArray withChangedNumbers(const QByteArray& input) {
    const qsizetype divide = input.indexOf('\f');
    if (divide < 0)
        return input;
    QList<QByteArray> pieces = input.first(divide).replace(".b8 ", "\f").split('\f');
    for (qsizetype at = divide + 1, piece = 0; at + 1 < input.size(); at += 2) {
        piece = (piece + static_cast<quint8>(input[at])) % pieces.size();
        if (const qsizetype end = pieces[piece].indexOf('\n'); piece > 0 && end >= 0)
            pieces[piece].replace(0, end, QByteArray::number(static_cast<quint8>(input[at + 1])));
    }
    return pieces.join(".b8 ");
}

} // namespace

void tryInput(const QByteArray& input) {
    const debuginfo::DebugInfo info =
        debuginfo::readDebugInfo(ptx::parse(withChangedNumbers(input)), debuginfo::Scopes::Read);
    for (debuginfo::TypeId type = 0; type < info.types.size(); ++type) {
        std::ignore = info.spelling(type);
        std::ignore = info.isConst(type);
        std::ignore = slotOfType(info, type);
    }
    for (const debuginfo::CodeScope& scope : info.scopes) {
        Q_ASSERT(scope.parent < std::ssize(info.scopes));
        for (const debuginfo::ScopeVariable& variable : scope.variables)
            Q_ASSERT(variable.type < info.types.size());
    }
}

} // namespace warpdesk::fuzz

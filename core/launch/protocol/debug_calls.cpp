#include "core/launch/protocol/debug_calls.h"

namespace warpdesk {

QString DebugArray::nameOf(qint64 index) const {
    QString subscripts;
    for (qsizetype axis = shape.size() - 1; axis >= 0; --axis) {
        const qint64 extent = std::max<qint64>(shape[axis], 1);
        subscripts.prepend(fill("[%1]", axis == 0 ? index : index % extent));
        index /= extent;
    }
    return name + subscripts;
}

} // namespace warpdesk

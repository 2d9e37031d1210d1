#include "core/run/place_words.h"

#include "core/base/format.h"

namespace warpdesk {

QString coordinateWords(qint64 number, const Dim3& size) {
    const auto [x, y, z] = coordinatesOf(number, size);
    return size.z > 1 ? fill("(%1,%2,%3)", x, y, z) : size.y > 1 ? fill("(%1,%2)", x, y) : toString(x);
}

QString threadWords(const Finding& finding) {
    const QString thread = coordinateWords(finding.thread, finding.blockSize);
    return finding.gridSize.volume() > 1
               ? fill("%1 of block %2", thread, coordinateWords(finding.block, finding.gridSize))
               : thread;
}

QString otherBlockWords(const Finding& finding, qint64 block) {
    return block == finding.block ? QString() : " of block " + coordinateWords(block, finding.gridSize);
}

QString otherThreadWords(const Finding& finding) {
    return "thread " + coordinateWords(finding.otherThread, finding.blockSize) +
           otherBlockWords(finding, finding.otherBlock);
}

QString variableWords(const VariablePlace& place) {
    return place.isIdentifier ? fill("`%1`", place.variable) : place.variable;
}

QString hexadecimalWords(qint64 value) {
    return "0x" + QString::number(static_cast<quint64>(value), 16);
}

QString placeWords(const VariablePlace& place) {
    if (place.rank) {
        VariablePlace own = place;
        own.rank.reset();
        return fill("%1 in the block of rank %2", placeWords(own), *place.rank);
    }
    if (place.space == "tensor")
        return fill("column %1, lane %2 of tensor memory", place.address & 0xffff, place.address >> 16);
    if (place.variable.isEmpty())
        return fill("%1 address %2", place.space, hexadecimalWords(place.address));
    if (place.elementBytes == 0)
        return fill("byte %1 of %2", place.index, variableWords(place));
    const bool isScalar = place.size == 1 && place.index == 0;
    const QString element = isScalar ? variableWords(place) : fill("`%1[%2]`", place.variable, place.index);
    return place.byteInElement == 0 ? element : fill("byte %1 of %2", place.byteInElement, element);
}

} // namespace warpdesk

#include "core/launch/signature/default_arguments.h"

#include "core/launch/signature/tensor_map_text.h"

#include <algorithm>
#include <cmath>

namespace warpdesk {
namespace {

/// An integer that is wide enough to be a length or a stride.
bool mayBeLength(const Slot& slot) {
    return slot.kind == Slot::Kind::Scalar && slot.size >= 4 && !(slot.type && isFloat(*slot.type)) &&
           slot.enumerators.isEmpty() && slot.bitCount == 0 && !slot.declaredType.contains("(*)");
}

/// Rounded down.
qint64 wholeRoot(qint64 number, int degree) {
    const auto root = std::round(std::pow(static_cast<double>(number), 1.0 / degree));
    return static_cast<qint64>(std::pow(root, degree) > static_cast<double>(number) ? root - 1 : root);
}

class DefaultWriter {
public:
    /// For buffers of `elements` elements and integers that are `length`.
    DefaultWriter(qint64 elements, qint64 length) : elements_(elements), length_(length) {}

    QString textFor(const Slot& slot) {
        ++seed_;
        if (isTensorMapSlot(slot))
            return fill("tensormap(f16[256,256]=random:%1,box=[64,64],swizzle=128)", seed_);
        if (slot.kind != Slot::Kind::Struct)
            return plainText(slot);
        if (!slot.isTyped)
            return slot.size == 0 ? "{f32=1}" : fill("{u8[%1]=zeros}", slot.size);
        const QList<Field> fields = fieldsOf(slot);
        QStringList texts;
        for (const Field& field : fields) {
            const bool isPointer = field.slot.kind == Slot::Kind::Pointer;
            seed_ += isPointer ? 1 : 0;
            texts.append((isPointer ? "&" : "") + plainText(field.slot));
        }
        return joinFields(fields, texts);
    }

private:
    [[nodiscard]] QString plainText(const Slot& slot) const {
        // Enough for a million elements of a vector type, and no gigabytes for a pointer to a large struct.
        constexpr qint64 mostNumbers = qint64{16} << 20;
        const ElementType type =
            slot.kind == Slot::Kind::ScalarOrPointer ? ElementType::F32 : slot.type.value_or(ElementType::F32);
        switch (slot.kind) {
        case Slot::Kind::Scalar: return scalarText(slot);
        case Slot::Kind::LocalMemory: return fill("local:%1[%2]", type, std::max<qint64>(1024, slot.lanes));
        case Slot::Kind::Array: return fill("%1[%2]=zeros", type, std::max<qint64>(slot.size / sizeOf(type), 1));
        default: break;
        }
        const qint64 elements = slot.memberTypes.isEmpty()
                                    ? elements_
                                    : std::clamp<qint64>(mostNumbers / slot.lanes, 1, std::max<qint64>(elements_, 1));
        // Integers may well be indices, which iota keeps in range. Bytes in a pattern would make no sound struct.
        return fill("%1[%2]=%3", type, elements * slot.lanes,
                    slot.memberTypes.size() > 1 ? "zeros"
                    : isFloat(type)             ? fill("random:%1", seed_)
                                                : "iota");
    }

    [[nodiscard]] QString scalarText(const Slot& slot) const {
        if (!slot.enumerators.isEmpty())
            return slot.enumerators.first().name;
        if (slot.isBoolean)
            return "true";
        if (slot.bitCount > 0 || slot.declaredType.contains("(*)"))
            return "0";
        return mayBeLength(slot) ? toString(length_) : "1";
    }

    qint64 elements_;
    qint64 length_;
    int seed_ = 0;
};

} // namespace

QStringList defaultArguments(const Signature& signature, qint64 elements) {
    qsizetype lengths = 0;
    for (const Slot& slot : signature.parameters)
        lengths += std::ranges::count_if(fieldsOf(slot), mayBeLength, &Field::slot);
    const int degree = std::max(signature.indices.dimensions(), lengths > 1 ? 2 : 1);
    DefaultWriter writer(elements, degree == 1 ? elements : wholeRoot(elements, degree));
    QStringList texts;
    for (const Slot& slot : signature.parameters)
        texts.append(writer.textFor(slot));
    return texts;
}

QString exampleValue(const Slot& slot) {
    return DefaultWriter(1000, 1000).textFor(slot);
}

} // namespace warpdesk

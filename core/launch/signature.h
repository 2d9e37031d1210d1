#pragma once

#include "core/compile/opencl_call.h"
#include "core/launch/argument.h"
#include "core/ptx/module.h"

namespace warpdesk {

/// A kernel's parameter, or a `__constant__` or `__device__` variable, as the launch form shows it.
struct Slot {
    enum class Kind {
        Scalar,
        Pointer,
        ScalarOrPointer, ///< PTX alone does not tell an address from an integer of its size.
        Struct,
        Array,       ///< A module variable of several elements.
        LocalMemory, ///< OpenCL's `__local` pointer.
    };

    Kind kind = Kind::Scalar;
    QString name;                    ///< From the source where known.
    QString symbol;                  ///< In the PTX.
    QString declaredType;            ///< "const float*"; the PTX type where no better one is known.
    qint64 size = 0;                 ///< Of the parameter or variable itself.
    std::optional<ElementType> type; ///< Of the scalar or of the elements, where known.
    int lanes = 1;                   ///< 4 for a float4.
    bool isReadOnly = false;
    bool isTypedByPtx = false; ///< PTX writes a signed parameter as unsigned, so either is taken.
    int alignment = 1;
    QList<ElementType> fields; ///< Of a struct, where the source shows them.

    bool operator==(const Slot&) const = default;
};

struct Signature {
    QList<Slot> parameters;
    QList<Slot> symbols;
    int dimensions = 1; ///< Of the grid, by the block indices that the kernel reads.

    bool operator==(const Signature&) const = default;
};

/// `source` is the text that was compiled, if any; it gives the names and types that the compiler does not.
[[nodiscard]] Signature signatureOf(const ptx::Module& module, const ptx::Function& entry, const QByteArray& source);
[[nodiscard]] Signature signatureOf(const OpenClKernel& kernel, const QByteArray& source = {});

/// Reads a value in the notation of `--arg`, and checks it against the slot. Paths count from `folder`.
/// A module variable always gets a Value, which for an array may be shorter than the variable.
[[nodiscard]] Result<Argument> bind(const Slot& slot, const QString& text, const QString& folder);

/// One text for each parameter, plausible for a problem of `elements` elements. Each integer is that count, or its
/// root where the grid has several dimensions or the kernel several integers: as a width, a height or a stride, it
/// then keeps an index within the buffers.
[[nodiscard]] QStringList defaultArguments(const Signature& signature, qint64 elements);

} // namespace warpdesk

#pragma once

#include "core/launch/data/argument.h"
#include "core/launch/data/tensor_map.h"
#include "core/launch/signature/slot.h"

namespace warpdesk {

/// What the text for one slot stands for.
struct Binding {
    Argument argument;
    /// The buffers of its pointer members. Each has its offset in the value, and its place in the text as its number.
    QList<Argument> pointees;
    std::optional<TensorMap> tensorMap; ///< Its tensor is the one pointee, and has no place in the text.
    bool isChecked = true;              ///< False if the slot's type is not known well enough to hold the text against.
    QStringList warnings;
};

/// Reads a value in the notation of `--arg`, and checks it against the slot. Paths count from `folder`.
/// An array gets a Value, which may be shorter than the array.
[[nodiscard]] Result<Binding> bind(const Slot& slot, const QString& text, const QString& folder);

/// What `bind` would refuse, as far as that shows without reading a file or filling an array.
[[nodiscard]] Result<> checkValue(const Slot& slot, const QString& text);

} // namespace warpdesk

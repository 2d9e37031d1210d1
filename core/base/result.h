#pragma once

#include "core/base/fields.h"
#include "core/base/format.h"

#include <tl/expected.hpp>

namespace warpdesk {

enum class ErrorKind {
    Rejected,   ///< The input was judged and failed.
    BadInput,   ///< Bad usage, or a file that is unreadable or past a limit.
    Missing,    ///< The job needs a toolkit, driver or device that is not there.
    ToolFailed, ///< A tool crashed or answered nonsense.
    TimedOut,
    Stopped,
    Unreachable, ///< A remote could not be reached, or its link dropped.
};

struct Error {
    ErrorKind kind = ErrorKind::ToolFailed;
    QString message; ///< Names the cause.
    QString remedy;
    WD_FIELDS(kind, message, remedy)

    [[nodiscard]] QString text() const { return remedy.isEmpty() ? message : message + ' ' + remedy; }
};

template <typename Value = void>
using Result = tl::expected<Value, Error>;

[[nodiscard]] inline tl::unexpected<Error> fail(ErrorKind kind, QString message, QString remedy = {}) {
    return tl::unexpected(Error{kind, std::move(message), std::move(remedy)});
}

[[nodiscard]] inline tl::unexpected<Error> stopped() {
    return fail(ErrorKind::Stopped, "Stopped.");
}

template <typename Value>
Value takeValue(Result<Value>& result) {
    if constexpr (!std::is_void_v<Value>)
        return std::move(*result);
}

} // namespace warpdesk

/// Yields the value of a Result, or returns its Error from the enclosing function.
#define WD_TRY(...)                                                                                                    \
    __extension__({                                                                                                    \
        auto triedResult = (__VA_ARGS__);                                                                              \
        if (!triedResult)                                                                                              \
            return tl::unexpected(std::move(triedResult.error()));                                                     \
        ::warpdesk::takeValue(triedResult);                                                                            \
    })

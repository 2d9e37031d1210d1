#pragma once

#include <tuple>

namespace warpdesk {

struct TieFields {
    template <typename... Fields>
    auto operator()(Fields&... fields) const {
        return std::tie(fields...);
    }
};

} // namespace warpdesk

/// Lists the members of a struct that cbor.h reads and writes. Their names are the keys, so renaming one changes
/// the format. The functions are templates so that only their callers pay for a tuple, which is slow to compile.
#define WD_FIELDS(...)                                                                                                 \
    static constexpr const char* fieldNames = #__VA_ARGS__;                                                            \
    template <typename Tie = ::warpdesk::TieFields>                                                                    \
    auto fields() {                                                                                                    \
        return Tie()(__VA_ARGS__);                                                                                     \
    }                                                                                                                  \
    template <typename Tie = ::warpdesk::TieFields>                                                                    \
    auto fields() const {                                                                                              \
        return Tie()(__VA_ARGS__);                                                                                     \
    }

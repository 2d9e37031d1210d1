#include "core/workflow/missing_headers.h"

namespace warpdesk {

MissingHeaders::MissingHeaders(const BuildRequest& request, std::stop_token stop)
    : request_(request), stop_(std::move(stop)), options_(request.options.compile) {}

Result<bool> MissingHeaders::supply(Diagnostics&, ToolFlags&) {
    return false;
}

} // namespace warpdesk

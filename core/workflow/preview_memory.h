#pragma once

namespace warpdesk {

class PreviewMemory {
public:
    void clear() {}
};

} // namespace warpdesk

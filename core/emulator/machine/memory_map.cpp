#include "core/emulator/machine/memory_map.h"

namespace warpdesk::emulator {

MemoryMap::MemoryMap(const AddressSpace& memory, const Program& program, const Execution& execution)
    : memory_(memory), shared_(program.shared), parameters_(program.parameters),
      bySpace_{&shared_, &local_, &memory.in(Space::Constant), &parameters_, &memory.in(Space::Global)},
      sharedBytes_(program.staticSharedRoom) {
    for (Region& region : shared_) {
        if (region.base == program.dynamicSharedAddress) {
            region.bytes = execution.dynamicSharedBytes;
            region.offset = sharedBytes_ + (region.base % bankRowBytes);
            sharedBytes_ = alignedUp(region.offset + region.bytes, bankRowBytes);
        }
    }
    for (qsizetype index = 0; index < std::ssize(parameters_); ++index) {
        Region& region = parameters_[index];
        region.name = "parameter " + execution.parameterName(index);
        region.host = arguments_.emplace_back(region.bytes + wordBytes).data();
        std::memcpy(region.host, execution.parameters[index].bytes.constData(), region.bytes);
    }
}

} // namespace warpdesk::emulator

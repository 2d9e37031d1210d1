#pragma once

#include "tests/differential/suites/suite.h"

namespace warpdesk::test::differential {

/// Appends to `ptx` a kernel that runs `form` once in each thread, in blocks of one warp.
///
/// In the form, "$kind" is a register loaded with a value of that kind, "&kind" one that is stored as a result, "@kind"
/// both, and "*N" or "*N/2" after one a vector of them. "#kind+BITS" describes a matrix in shared memory, which is full
/// of that kind; BITS are hexadecimal and added to its start, and the block is then a warpgroup.
/// The form may use %lane, and %p, %t, %u and %w (1, 32, 32 and 64 bits) as it likes.
/// %global, %shared and %local point at 32 bytes of the thread's own; %globalTile and %sharedTile at those of lane 0,
/// which the other lanes' follow.
[[nodiscard]] Case addFormKernel(const QString& form, int threads, QByteArray& ptx);

} // namespace warpdesk::test::differential

#pragma once

namespace warpdesk {

/// The argument that makes warpdesk-worker a relay.
constexpr auto relayOption = "--relay";

/// The far end of a link. It runs a copy of this program for each channel and passes their streams through its own,
/// so that all of them share one login and one job, and one can be killed without losing either. The workers and
/// their files end with it: when its input closes, on a signal, or after a long silence. Returns the exit code.
[[nodiscard]] int serveAsRelay();

} // namespace warpdesk

#pragma once

// What the overlay and the core agree on. The overlay is a small library, loaded into a compiler, that lets it read
// the user's files where they are: it swaps in the few texts that are not on disk, and notes each file that is opened.
namespace warpdesk::file_overlay {

/// Holds the absolute path of a folder with the entries below. The overlay does nothing while it is unset.
constexpr const char* rootVariable = "WARPDESK_OVERLAY";

/// A folder with the source's copy. The compiler finds the real source's neighbours there too.
constexpr const char* copyFolder = "warpdesk-source";
/// A link to the real source's folder.
constexpr const char* sourceFolderLink = "warpdesk-folder";
/// A folder of texts, each named "DEVICE-INODE" after the file that it stands in for. For a file that does not exist,
/// the name is that of its folder, "-" and its own name.
constexpr const char* standInFolder = "warpdesk-stand-ins";
/// Gets a record for each attempt to read a file: the process id, a space, the path and a NUL.
constexpr const char* traceFile = "warpdesk-trace";

} // namespace warpdesk::file_overlay

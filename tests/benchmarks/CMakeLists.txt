# Run by hand, never by CTest: docs/benchmarks.md has the commands. Each exits with 1 when it misses its target.
foreach(name IN ITEMS edit_loop ptx_open sweep link)
  string(REPLACE _ - program ${name}-benchmark)
  add_executable(${program} ${name}.cpp)
  target_compile_options(${program} PRIVATE -O2)
  target_link_libraries(${program} PRIVATE warpdesk-test-support)
endforeach()
add_dependencies(edit-loop-benchmark warpdesk-worker)
add_dependencies(link-benchmark warpdesk-worker)
add_dependencies(sweep-benchmark warpdesk-worker)

add_executable(large-file-benchmark large_file.cpp ../ui/window_fixture.cpp)
target_link_libraries(large-file-benchmark PRIVATE warpdesk-test-support warpdesk-ui)
add_dependencies(large-file-benchmark warpdesk-worker)

add_executable(emulator-benchmark emulator.cpp ../core/emulator/emulated.cpp)
target_compile_options(emulator-benchmark PRIVATE -O2)
target_link_libraries(emulator-benchmark PRIVATE warpdesk-test-support warpdesk-emulator)
add_dependencies(emulator-benchmark warpdesk-worker)

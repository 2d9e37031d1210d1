cmake_minimum_required(VERSION 3.22)
project(Warpdesk VERSION 0.1.0 DESCRIPTION "A workbench for GPU kernels" LANGUAGES CXX)

option(WARPDESK_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Svg Charts)
find_package(tl-expected REQUIRED)
find_package(Threads REQUIRED)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers -fno-semantic-interposition
                    $<$<BOOL:${WARPDESK_WERROR}>:-Werror>)
add_compile_definitions(WARPDESK_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# For code that waits for tools or for the user. It compiles in about half the time of -O2. At this level g++
# takes every empty std::optional for uninitialised.
set(light_optimisation "$<$<CONFIG:Release>:-Og;-Wno-maybe-uninitialized>")

# The C++ files of the given folders and all below them, so that a new file needs no entry in a list.
function(warpdesk_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${sources} ${headers})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Builds folders of resources/ into a target, under ":/<folder>/".
function(warpdesk_embed target)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/resources/\\1/*" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  string(MAKE_C_IDENTIFIER ${target} name)
  qt_add_resources(${target} ${name} PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${files})
endfunction()

# Never bundled: the C and C++ runtimes stay the host's, whose GPU driver was built against them.
set(host_libraries "^(ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc[+][+])[.]so)")

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

include(packaging/source_groups.cmake)
if(WARPDESK_GROUP_SIZE GREATER 1 AND NOT CMAKE_UNITY_BUILD)
  foreach(folder IN ITEMS core ui app)
    warpdesk_group_sources(${folder})
  endforeach()
  if(BUILD_TESTING)
    warpdesk_group_sources(tests)
  endif()
endif()

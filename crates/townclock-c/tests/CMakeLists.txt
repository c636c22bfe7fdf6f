# `cargo xtask test c` builds this against the library as it is shipped.
cmake_minimum_required(VERSION 3.16)
project(townclock_tests C CXX)

find_package(townclock 0.1 REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Otherwise the headers count as the system's, and their warnings are hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-Wold-style-cast>")

foreach(source player.cpp wrapper.cpp beside_xlib.cpp wrong_calls.c contracts.c)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE townclock::shared)
endforeach()
# Hidden padding would differ between compilers, and a new field could hide in it.
target_compile_options(contracts PRIVATE -Wpadded)

add_subdirectory(../../../examples/cpp example)

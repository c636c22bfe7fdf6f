cmake_minimum_required(VERSION 3.16)
project(millbrook CXX)

find_package(townclock 0.1 REQUIRED)

add_executable(millbrook main.cpp)
target_compile_features(millbrook PRIVATE cxx_std_17)
target_link_libraries(millbrook PRIVATE townclock::static)

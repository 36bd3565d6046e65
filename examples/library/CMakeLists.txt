cmake_minimum_required(VERSION 3.20)
project(squares LANGUAGES C)

find_package(lanewise 0.1 REQUIRED)

add_executable(squares squares.c)
target_link_libraries(squares PRIVATE lanewise::lanewise)

add_executable(squares_static squares.c)
target_link_libraries(squares_static PRIVATE lanewise::static)

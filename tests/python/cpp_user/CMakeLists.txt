cmake_minimum_required(VERSION 3.25)
project(cpp_user CXX)

find_package(ingate REQUIRED)
add_executable(load_orders load_orders.cc)
target_link_libraries(load_orders PRIVATE ingate::ingate)

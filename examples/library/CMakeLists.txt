cmake_minimum_required(VERSION 3.22)
project(heights LANGUAGES CXX)

set(RAYWRIGHT_URL "" CACHE STRING "A git repository to build Raywright from, in place of an installed one")
set(RAYWRIGHT_TAG main CACHE STRING "Its branch, tag or commit")

if(RAYWRIGHT_URL)
  include(FetchContent)
  FetchContent_Declare(raywright GIT_REPOSITORY "${RAYWRIGHT_URL}" GIT_TAG "${RAYWRIGHT_TAG}")
  FetchContent_MakeAvailable(raywright)
else()
  find_package(raywright 0.1 REQUIRED)
endif()

add_executable(heights main.cpp)
target_link_libraries(heights PRIVATE raywright::raywright)

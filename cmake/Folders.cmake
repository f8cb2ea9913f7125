# One library and one test program for each folder of src/ingate. A test program links only what
# its folder uses, so a call into a higher level does not link.

add_library(ingate_flags INTERFACE)
target_compile_options(ingate_flags INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition
  $<$<BOOL:${INGATE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlaps that are not there in std::string's own code.
  target_compile_options(ingate_flags INTERFACE -Wno-restrict)
endif()
target_include_directories(ingate_flags INTERFACE ${PROJECT_SOURCE_DIR}/src)

if(INGATE_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()

function(ingate_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS src/ingate/${name}/*.cc)
  add_library(ingate_${name} STATIC ${sources})
  target_link_libraries(ingate_${name} PUBLIC ingate_flags ${arg_USES} PRIVATE ${arg_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY INGATE_FOLDERS ingate_${name})

  file(GLOB tests CONFIGURE_DEPENDS tests/${name}/*.cc)
  if(INGATE_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_include_directories(${name}_test PRIVATE tests)
    # Test code is most of the build and none of the hot path.
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE ingate_${name} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endfunction()

# Finds every library. Nothing is downloaded: scripts/setup installs what is missing.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_library(CCTZ_LIBRARY cctz REQUIRED)
add_library(ingate::cctz INTERFACE IMPORTED)
target_link_libraries(ingate::cctz INTERFACE ${CCTZ_LIBRARY})

if(INGATE_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
elseif(NOT INGATE_SYSTEM_ARROW)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()

add_library(ingate::arrow INTERFACE IMPORTED)
add_library(ingate::parquet INTERFACE IMPORTED)
if(INGATE_SYSTEM_ARROW)
  find_package(Parquet REQUIRED)
  target_link_libraries(ingate::arrow INTERFACE Arrow::arrow_shared)
  target_link_libraries(ingate::parquet INTERFACE Parquet::parquet_shared)
else()
  # The wheel has no CMake files, and its libraries go by versioned names only.
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.__path__[0], end='')"
    OUTPUT_VARIABLE PYARROW_DIR COMMAND_ERROR_IS_FATAL ANY)
  foreach(library arrow parquet)
    file(GLOB path "${PYARROW_DIR}/lib${library}.so.*")
    target_link_libraries(ingate::${library} INTERFACE "${path}")
    target_include_directories(ingate::${library} INTERFACE "${PYARROW_DIR}/include")
  endforeach()
endif()

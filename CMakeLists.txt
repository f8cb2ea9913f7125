cmake_minimum_required(VERSION 3.25)
project(ingate VERSION 0.1.0 LANGUAGES CXX)

option(INGATE_TESTS "Build the C++ tests" OFF)
option(INGATE_PYTHON "Build the Python extension" ON)
option(INGATE_SYSTEM_ARROW "Link an installed Arrow instead of the pyarrow wheel's" OFF)
option(INGATE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, every build folder and clone shares the same objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Folders.cmake)

ingate_folder(base    USES ingate::arrow fmt::fmt Threads::Threads PRIVATE PkgConfig::utf8proc)
ingate_folder(schema  USES ingate_base PRIVATE nlohmann_json::nlohmann_json)
ingate_folder(io      USES ingate_base PRIVATE PkgConfig::isal)
ingate_folder(value   USES ingate_schema FastFloat::fast_float PRIVATE ingate::cctz ICU::i18n ICU::uc)
ingate_folder(record  USES ingate_value PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json)
ingate_folder(parquet USES ingate_value ingate_io ingate::parquet PRIVATE hwy::hwy)
ingate_folder(csv     USES ingate_record hwy::hwy)
ingate_folder(json    USES ingate_record PRIVATE PkgConfig::utf8proc)
ingate_folder(lines   USES ingate_record)
ingate_folder(hive    USES ingate_record ingate_io)
ingate_folder(columnar USES ingate_json ingate_io ingate::parquet
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::isal)
ingate_folder(scan    USES ingate_csv ingate_json ingate_hive ingate_io PRIVATE PkgConfig::xxhash)
ingate_folder(expr    USES ingate_csv ingate_json ingate::compute
  PRIVATE ICU::uc PkgConfig::isal PkgConfig::nettle PkgConfig::pcre2 PkgConfig::utf8proc
  PkgConfig::xxhash)
ingate_folder(table   USES ingate_parquet nlohmann_json::nlohmann_json)
ingate_folder(survey  USES ingate_scan ingate_columnar ingate_lines)
ingate_folder(gate    USES ingate_survey ingate_table PRIVATE yaml-cpp)
ingate_folder(infer   USES ingate_survey)
ingate_folder(source  USES ingate_infer ingate_expr)
ingate_folder(sink    USES ingate_table ingate_expr)
ingate_folder(frame   USES ingate_source ingate_sink
  PRIVATE ingate::acero hwy::hwy_contrib PkgConfig::utf8proc)
ingate_folder(report  USES ingate_gate ingate_infer)
ingate_folder(api     USES ingate_report ingate_frame)

set_source_files_properties(src/ingate/base/version.cc PROPERTIES
  COMPILE_DEFINITIONS INGATE_VERSION="${PROJECT_VERSION}")

include(cmake/Package.cmake)

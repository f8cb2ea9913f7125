# The shared library, the command and the Python extension, and where they are installed. In a
# wheel all three lie in the package, beside pyarrow.

get_property(folders GLOBAL PROPERTY INGATE_FOLDERS)
add_library(ingate SHARED)
add_library(ingate::ingate ALIAS ingate)
foreach(folder IN LISTS folders)
  target_sources(ingate PRIVATE $<TARGET_OBJECTS:${folder}>)
endforeach()
target_link_libraries(ingate PRIVATE ingate_api)
# Calls within the library skip the symbol table, which also shortens its start.
target_link_options(ingate PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)

add_executable(ingate_cli src/cli/main.cc src/cli/infer.cc src/cli/peek.cc)
target_link_libraries(ingate_cli PRIVATE ingate ingate_flags ingate::arrow CLI11::CLI11)
set_target_properties(ingate_cli PROPERTIES OUTPUT_NAME ingate)

if(SKBUILD)
  set(library_dir ingate)
  set(program_dir ingate/bin)
  set(include_dir ingate/include)
  set_target_properties(ingate PROPERTIES INSTALL_RPATH "$ORIGIN/../pyarrow")
  set_target_properties(ingate_cli PROPERTIES INSTALL_RPATH "$ORIGIN/..;$ORIGIN/../../pyarrow")
else()
  set(library_dir lib)
  set(program_dir bin)
  set(include_dir include)
  set_target_properties(ingate ingate_cli PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS ingate LIBRARY DESTINATION ${library_dir})
install(TARGETS ingate_cli RUNTIME DESTINATION ${program_dir})
install(DIRECTORY src/ingate DESTINATION ${include_dir} FILES_MATCHING PATTERN "*.h")

# find_package(ingate). In a wheel the paths are relative, as the environment may be anywhere.
file(RELATIVE_PATH to_includes /${library_dir}/cmake/ingate /${include_dir})
get_target_property(arrow_library ingate::arrow INTERFACE_LINK_LIBRARIES)
set(arrow_dir "${PYARROW_DIR}")
if(SKBUILD)
  set(arrow_dir "\${CMAKE_CURRENT_LIST_DIR}/../../../pyarrow")
endif()
cmake_path(GET arrow_library FILENAME arrow_library_name)
configure_file(cmake/ingate-config.cmake.in ingate-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ingate-config.cmake DESTINATION ${library_dir}/cmake/ingate)

if(INGATE_PYTHON)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  find_package(nanobind CONFIG REQUIRED)
  file(GLOB native_sources CONFIGURE_DEPENDS python/native/*.cc)
  nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE ${native_sources})
  target_link_libraries(_native PRIVATE ingate ingate_flags ingate::arrow)
  if(SKBUILD)
    set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../pyarrow")
    install(TARGETS _native LIBRARY DESTINATION ingate)

    # The engine lists the functions of ingate.sql.functions, so their stubs are made from it.
    set(stubs ${PROJECT_BINARY_DIR}/functions.pyi)
    add_custom_target(function_stubs ALL BYPRODUCTS ${stubs}
      COMMAND ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/scripts/write_function_stubs.py
        $<TARGET_FILE:_native> ${stubs})
    install(FILES ${stubs} DESTINATION ingate/sql)
  endif()
endif()

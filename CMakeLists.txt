cmake_minimum_required(VERSION 3.20)
project(smelt VERSION 0.1.0 LANGUAGES C)

set(SMELT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/duckdb)

add_compile_options(-Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
# Clang 14 calls a variable unused when its clean-up is its whole purpose, as with a mutex locker.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-unused-variable>)
add_compile_definitions(_GNU_SOURCE SMELT_VERSION="${PROJECT_VERSION}")
add_link_options(-Wl,--as-needed)
if(SMELT_SANITIZE)
  add_compile_options(-O1 -fsanitize=${SMELT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SMELT_SANITIZE})
endif()
include_directories(src ${PROJECT_BINARY_DIR}/generated)

# The program finds its libraries in lib/ beside it, or once installed in ../lib/smelt.
set(SMELT_LIBRARY_DIR lib/smelt)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../${SMELT_LIBRARY_DIR}")

find_package(PkgConfig REQUIRED)
pkg_check_modules(BASE_LIBS REQUIRED IMPORTED_TARGET
                  glib-2.0>=2.74 gmodule-no-export-2.0 yaml-0.1 jansson libxxhash zlib)

# base/ is shared, so that the program and the engine modules have one copy of it.
include(cmake/embed.cmake)
file(GLOB BASE_SOURCES CONFIGURE_DEPENDS src/base/*.c)
add_library(smelt-base SHARED ${BASE_SOURCES} ${EMBEDDED_SOURCE})
target_compile_options(smelt-base PRIVATE -fno-semantic-interposition)
target_link_libraries(smelt-base PUBLIC PkgConfig::BASE_LIBS m)
install(TARGETS smelt-base DESTINATION ${SMELT_LIBRARY_DIR})

file(GLOB ENGINE_SOURCES CONFIGURE_DEPENDS src/engine/*.c)
add_library(smelt-engine STATIC ${ENGINE_SOURCES})
set_target_properties(smelt-engine PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(smelt-engine PUBLIC smelt-base)

file(GLOB_RECURSE CORE_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "^${PROJECT_SOURCE_DIR}/src/(base|engine|cli)/")
add_library(smelt-core STATIC ${CORE_SOURCES})
target_link_libraries(smelt-core PUBLIC smelt-engine)

file(GLOB COMMAND_SOURCES CONFIGURE_DEPENDS src/cli/command/*.c)
foreach(source ${COMMAND_SOURCES})
  get_filename_component(command ${source} NAME_WE)
  string(APPEND COMMAND_LIST "COMMAND(${command})\n")
endforeach()
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${COMMAND_LIST}")

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
add_executable(smelt ${CLI_SOURCES} ${COMMAND_SOURCES})
target_link_libraries(smelt PRIVATE smelt-core)
install(TARGETS smelt DESTINATION bin)

# A module is the C files of the calling folder, and any further sources given.
function(add_smelt_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(smelt-${name} MODULE ${sources} ${ARGN})
  target_link_libraries(smelt-${name} PRIVATE smelt-engine)
  add_dependencies(smelt smelt-${name})
  install(TARGETS smelt-${name} DESTINATION ${SMELT_LIBRARY_DIR})
endfunction()

add_custom_target(unit-tests)
file(GLOB_RECURSE PART_LISTS CONFIGURE_DEPENDS src/*/CMakeLists.txt tests/*/CMakeLists.txt)
foreach(list ${PART_LISTS})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

include(cmake/install_docs.cmake)

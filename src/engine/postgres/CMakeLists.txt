pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)

add_smelt_module(postgres)
target_link_libraries(smelt-postgres PRIVATE PkgConfig::LIBPQ)

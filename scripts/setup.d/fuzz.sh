# What scripts/fuzz needs.
debian clang libclang-rt-dev llvm

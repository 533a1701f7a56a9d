# DuckDB's next major release, which `make test-duckdb-2` loads in place of the bundled one.
case $(uname -m) in
x86_64) platform=x64 checksum=2f9b6e86ad150db10be37ba9488840ef80d13e5bc19cc9c38a67f0969ef3e556 ;;
*) platform=arm64 checksum=7beb1a3497a24a5ae4de0fbd530d369ef32c557e64fef2ccf332ae4e1308a2d5 ;;
esac
npm_file @duckdb/node-bindings-linux-$platform@2.0.0-r.1 $checksum libduckdb.so \
    "$DEPS/duckdb-2/libduckdb.so"

# What the build needs.
debian gcc libc6-dev cmake ninja-build pkg-config libglib2.0-dev libyaml-dev libjansson-dev \
    libxxhash-dev zlib1g-dev libpq-dev libcurl4-openssl-dev libprotobuf-c-dev protobuf-c-compiler

# Debian 12 has no DuckDB. Its makers publish the library and its header in their npm packages.
case $(uname -m) in
x86_64) platform=x64 checksum=1b9f82478539bb9a1d1df44bd103121a12ae52142c07158dc52b97d2ec1d69ff ;;
aarch64) platform=arm64 checksum=3a45a6305b3235a781ed9de25aa795a3862acd042782d1f864e1bdb656de212b ;;
*) echo "setup: DuckDB publishes no library for $(uname -m)" >&2 && exit 1 ;;
esac
library=@duckdb/node-bindings-linux-$platform@1.5.6-r.1
npm_file "$library" $checksum libduckdb.so "$DEPS/duckdb/lib/libduckdb.so"
npm_file "$library" $checksum LICENSE "$DEPS/duckdb/LICENSE"
npm_file duckdb@1.4.4 5bb967dcbcd517670ba5f169f238fb9d6787e53752c60ebe24386169d76941ed \
    src/duckdb/src/include/duckdb.h "$DEPS/duckdb/include/duckdb.h"

# The docs page lays out its graphs with dagre, which the build embeds.
checksum=dc352ee4e09d57d057d1770426dde7a3e5a736cbf6b82dda228e8abf5929df89
npm_file @dagrejs/dagre@3.1.5 $checksum dist/dagre.min.js "$DEPS/embed/vendor/dagre.min.js"
npm_file @dagrejs/dagre@3.1.5 $checksum LICENSE "$DEPS/embed/vendor/dagre.LICENSE"

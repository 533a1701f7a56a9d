# The commands that people type. CMake does the building.
PREFIX ?= /usr/local
PYTEST = /usr/bin/python3 -m pytest -n auto
EMBEDDED = -m "not engines and not tools"
SANITIZE = -DSMELT_SANITIZE=address,undefined
DUCKDB_2 = $(CURDIR)/.deps/duckdb-2

.PHONY: all install package demo demo-spark test test-sanitized test-engines test-tools
.PHONY: test-faults test-threads test-duckdb-2 lint fuzz bench clean

# $(call build,FOLDER,CMAKE FLAGS,TARGETS)
define build
	@scripts/setup build
	@test -e $(1)/build.ninja || cmake -S . -B $(1) -G Ninja $(2) >/dev/null
	@cmake --build $(1) --target $(3)
endef

all:
	$(call build,build,,all)

install: all
	cmake --install build --strip --prefix "$(abspath $(PREFIX))"

package: all
	scripts/package

demo: all
	build/smelt build --project-dir examples/timeseries
	build/smelt query --project-dir examples/timeseries 'FROM smelt.marts.weekly_summary ORDER BY week'

demo-spark: all
	cd examples/multi_engine && PATH="$(CURDIR)/build:$$PATH" ../../scripts/with-spark sh -c \
	    'smelt build && smelt query "FROM smelt.marts.districts ORDER BY district"'

test:
	@scripts/setup test
	$(call build,build,,all unit-tests)
	$(PYTEST) $(EMBEDDED)

test-sanitized:
	@scripts/setup test
	$(call build,build-asan,$(SANITIZE),all unit-tests)
	SMELT_BUILD=build-asan G_SLICE=always-malloc $(PYTEST) $(EMBEDDED)

test-engines:
	@scripts/setup test engines spark
	$(call build,build,,all unit-tests)
	$(PYTEST) -n 0 -m engines

test-tools: all
	@scripts/setup test tools
	$(PYTEST) -m tools

test-faults:
	@scripts/setup test engines spark
	$(call build,build,,all unit-tests)
	SMELT_FAULTS_AT_LENGTH=1 $(PYTEST) -n 0 -v tests/faults

test-threads:
	@scripts/setup test engines
	$(call build,build-tsan,-DSMELT_SANITIZE=thread,all)
	rm -rf build-tsan/logs && mkdir build-tsan/logs
	SMELT_BUILD=build-tsan G_SLICE=always-malloc \
	    TSAN_OPTIONS="exitcode=0:log_path=$(CURDIR)/build-tsan/logs/smelt" \
	    $(PYTEST) -n 0 tests/threads tests/test_lsp*.py
	/usr/bin/python3 tests/threads/sift.py build-tsan/logs

# DuckDB 2.0.0 itself refuses a view that reads x.x.t, where a schema is named as its database is.
test-duckdb-2:
	@scripts/setup test duckdb-2
	$(call build,build,,all unit-tests)
	LD_LIBRARY_PATH="$(DUCKDB_2)" SMELT_TEST_LIBDUCKDB="$(DUCKDB_2)/libduckdb.so" $(PYTEST) $(EMBEDDED) \
	    --deselect "tests/test_cases.py::test_case[project_layout/a schema may have the name of its database]"

lint: all
	@scripts/setup lint
	scripts/lint

fuzz:
	scripts/fuzz 600

bench: all
	/usr/bin/python3 -m bench

clean:
	rm -rf build build-*

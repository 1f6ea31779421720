# A thin front for CMake. Packagers use CMake alone.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS)
WITH_PYTHON = -DHAARRIER_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python"
comma := ,
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,FLAGS,TARGET)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) && cmake --build $(1) --parallel $(JOBS) --target $(3)

.PHONY: all demo test bench lint test-browser test-wheel test-aarch64 test-sanitizers install clean
.NOTPARALLEL:

all:
	$(call build,build,,commands)

demo:
	@scripts/setup build
	$(MAKE) all
	build/haarrier demo

test:
	@scripts/setup build test
	scripts/venv
	$(call build,build,-DHAARRIER_TESTS=ON $(WITH_PYTHON),all)
	$(CTEST) --test-dir build

bench:
	@test -n "$(PHOTOS)" || { echo "usage: make bench PHOTOS=folder [ARGS=--help]" >&2; exit 2; }
	@scripts/setup build test
	$(call build,build,-DHAARRIER_TESTS=ON,haarrier_bench)
	build/haarrier_bench "$(PHOTOS)" $(ARGS)

lint:
	@scripts/setup build test lint
	scripts/venv
	$(call build,build,-DHAARRIER_TESTS=ON $(WITH_PYTHON),commands)
	scripts/lint $(JOBS)

test-browser:
	@scripts/setup build browser
	$(MAKE) all
	scripts/venv
	build/venv/bin/pytest -q tests/browser

test-wheel:
	@scripts/setup build wheel
	scripts/venv
	build/venv/bin/pytest -q tests/wheel

test-aarch64:
	@scripts/setup build aarch64
	$(call build,build-aarch64,--toolchain cmake/aarch64.cmake -DHAARRIER_TESTS=ON -DHAARRIER_DETECTOR_ONLY=ON,all)
	$(CTEST) --test-dir build-aarch64

test-sanitizers:
	@scripts/setup build test
	$(call build,build-sanitizers,-DHAARRIER_SANITIZE=address$(comma)undefined -DHAARRIER_TESTS=ON -DHAARRIER_DETECTOR_ONLY=ON,all)
	$(CTEST) --test-dir build-sanitizers

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build build-wheel build-aarch64 build-sanitizers

# A thin front for CMake. Packagers use CMake alone.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
SECONDS_EACH ?= 600
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS)
WITH_PYTHON = -DHAARRIER_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/build/venv/bin/python"
# Under a sanitizer each of these takes minutes. Shorter trainings and scans run the same code.
SLOWEST_TESTS = *RealData*:RealCascades.*:Training.*:LogoTutorial.*:Survival.Neither*:Command.TrainsOn*
THREADED_TESTS = ParallelFor.*:*Thread*:Tracker.*:Video.*:*InABatch*:SharedFormats.*-*ForkedChild:$(SLOWEST_TESTS)
comma := ,
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,FLAGS,TARGET)
build = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS) && cmake --build $(1) --parallel $(JOBS) --target $(3)

.PHONY: all demo test bench lint test-browser test-wheel test-aarch64 test-sanitizers test-threads fuzz survey install clean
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

survey:
	@test -n "$(PHOTOS)" || { echo "usage: make survey PHOTOS=folder [ROWS=words]" >&2; exit 2; }
	@scripts/setup build test
	$(call build,build,-DHAARRIER_TESTS=ON,haarrier_survey)
	build/haarrier_survey "$(PHOTOS)" "$(ROWS)"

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
	$(call build,build-sanitizers,-DHAARRIER_SANITIZE=address$(comma)undefined -DHAARRIER_TESTS=ON,test_programs)
	GTEST_FILTER='-$(SLOWEST_TESTS)' $(CTEST) --test-dir build-sanitizers

# Older ThreadSanitizers cannot live with the address randomisation of newer kernels.
test-threads:
	@scripts/setup build test
	$(call build,build-threads,-DHAARRIER_SANITIZE=thread -DHAARRIER_TESTS=ON,detector_tests io_tests training_tests)
	GTEST_FILTER='$(THREADED_TESTS)' setarch -R $(CTEST) --test-dir build-threads -R '^(detector|io|training)_tests'

fuzz:
	@scripts/setup build test fuzz
	$(call build,build-fuzz,-DCMAKE_CXX_COMPILER=clang++ -DHAARRIER_FUZZ=ON -DHAARRIER_SANITIZE=address$(comma)undefined -DHAARRIER_TESTS=ON,haarrier_fuzzer)
	scripts/fuzz $(SECONDS_EACH) $(TARGETS)

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build build-wheel build-aarch64 build-sanitizers build-threads build-fuzz

# A front for CMake. Each target first installs the Debian packages that it lacks, unless APT=no.
BUILD ?= build
PREFIX ?= /usr/local
POCL_PREFIX ?= $(abspath $(BUILD))/pocl
CMAKE_FLAGS ?=
PARTS ?=
PORT ?= 8000

configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS) \
	$$(test ! -e $(BUILD)/CMakeCache.txt && command -v ninja >/dev/null && echo -GNinja)
compile = cmake --build $(BUILD) --parallel $$(nproc)

.PHONY: all demo playground test test-clients bench install package clean
.NOTPARALLEL:

all:
	@scripts/need build
	@$(configure)
	@$(compile) --target lanewise lanewise_shared

demo: all
	cd $(BUILD) && ./lanewise run "$(CURDIR)/examples/mandelbrot.s"
	@echo "The picture is $(BUILD)/mandelbrot.png"

playground:
	@scripts/need build playground
	@$(configure) -DLW_PLAYGROUND=ON
	@$(compile) --target playground
	@python3 -u -m http.server $(PORT) --bind 127.0.0.1 --directory $(BUILD)/playground/site

test:
	@scripts/need build test playground browser
	@$(configure) -DLW_TESTS=ON -DLW_PLAYGROUND=ON
	@$(compile)
	@scripts/run-tests $(BUILD)

test-clients: all
	@scripts/need python judges drivers
	@$(configure) -DLW_TESTS=ON
	@$(compile) --target device_radv docs_listings_test
	@$(BUILD)/tests/device_radv
	@$(BUILD)/tests/docs_listings_test --radv 'course/*-vulkan.md'
	@tests/clients/run $(BUILD)

# PARTS names what to measure, such as PARTS="matmul as"; the default is everything.
bench: $(POCL_PREFIX)/etc/OpenCL/vendors/pocl.icd
	@scripts/need build judges
	@$(configure) -DLW_TESTS=ON
	@$(compile) --target lanewise lanewise_bench
	@OCL_ICD_VENDORS="$(POCL_PREFIX)/etc/OpenCL/vendors" $(BUILD)/lanewise_bench $(PARTS)

$(POCL_PREFIX)/etc/OpenCL/vendors/pocl.icd:
	@command -v micromamba >/dev/null || { echo "The benchmark needs PoCL 7:" \
		"install micromamba, or set POCL_PREFIX to where PoCL is." >&2; exit 1; }
	micromamba create -y -q -p "$(POCL_PREFIX)" -c conda-forge 'pocl-cpu=7'

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all
	@scripts/need package
	cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)

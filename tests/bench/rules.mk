# `make bench` prints every table, and `make bench-record` also writes them into README.md here.
#
#   make bench PARTS='embree race' QUICK=1 ONLY=knot SCENES=dir MODELS=dir

BENCH_PACKAGES = python3-numpy python3-pil libembree-dev povray tachyon-bin-nox f3d blender xvfb time \
	libgl1-mesa-dri chromium chromium-driver python3-selenium $(if $(shell command -v npm),,npm)
PACKAGES_bench += $(BENCH_PACKAGES)
PACKAGES_bench-record += $(BENCH_PACKAGES)
PACKAGES_lint += libembree-dev

BEST_KERNEL = $(lastword $(RUNNABLE_KERNELS))

VERSUS = $(BUILD)/tests/bench/versus
VERSUS_PROGRAMS = $(VERSUS)/embree3 $(if $(shell command -v micromamba),$(VERSUS)/embree4)
VERSUS_SHARED = $(patsubst %,$(VERSUS)/%.$(BEST_KERNEL).o,main driver ours) $(CORE_LIBRARY)
EMBREE4 = $(abspath $(BUILD)/embree4)

$(VERSUS)/embree3: $(VERSUS)/embree.$(BEST_KERNEL).o $(VERSUS_SHARED)
	$(LINK) $^ $(CORE_LIBS) -lembree3 -o $@

$(EMBREE4)/lib/libembree4.so:
	micromamba create -y -q -p $(EMBREE4) --override-channels -c conda-forge embree=4

$(VERSUS)/embree4: tests/bench/versus/embree.c $(VERSUS_SHARED) \
		| $(EMBREE4)/lib/libembree4.so
	$(COMPILE) $(KERNEL_FLAGS_$(BEST_KERNEL)) -DEMBREE4 -isystem $(EMBREE4)/include -pie $^ \
		$(CORE_LIBS) $(EMBREE4)/lib/libembree4.so -Wl,-rpath,$(EMBREE4)/lib -o $@

MODEL_VIEWER = $(BUILD)/model-viewer/node_modules/.package-lock.json
$(MODEL_VIEWER): | $(AFTER_SETUP)
	npm install --prefix $(BUILD)/model-viewer --ignore-scripts --no-audit --no-fund \
		@google/model-viewer@4.4.0

BENCH = RAYPOST=$(abspath $(BUILD)/raypost) PYTHONPATH=tests $(PYTHON) -B -m bench $(PARTS) \
	$(if $(QUICK),--quick) --only '$(value ONLY)' \
	$(if $(SCENES),--scenes '$(SCENES)') $(if $(MODELS),--models '$(MODELS)')

.PHONY: bench bench-record bench-programs
bench-programs: $(BUILD)/raypost $(VERSUS_PROGRAMS) $(MODEL_VIEWER)

bench: bench-programs
	@$(BENCH)

bench-record: bench-programs
	@$(BENCH) --record

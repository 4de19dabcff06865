# The build that OpenBench runs: make EXE=name [EVALFILE=/absolute/path.net]
# In a branch for SPSA, set FEATURES to tune.

EXE ?= ferz
FEATURES ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

ifdef EVALFILE
export EVALFILE
# RUSTFLAGS replaces all configured flags, those of .cargo/config.toml too, so it is only added to if it is there.
ifdef RUSTFLAGS
export RUSTFLAGS += --cfg given_network
endif
CONFIG := --config "target.'cfg(all())'.rustflags=['--cfg', 'given_network']"
endif

.PHONY: all
all:
	+cargo build $(CONFIG) --release --locked --package ferz --features "$(FEATURES)" --target-dir ../target
	cp "../target/release/ferz$(SUFFIX)" "$(EXE)$(SUFFIX)"

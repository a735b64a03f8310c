PYTHON ?= python3
VENV ?= .venv

BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.installed
DEMO_INSTALLED := $(VENV)/.demo-installed
OUT := $(CURDIR)/build

# Keeps a notice from the Material theme out of the way of our own output.
export NO_MKDOCS_2_WARNING := 1

.PHONY: demo demo-fail test quick lint docs reference example-records

demo: $(DEMO_INSTALLED)
	@echo "Building the example site, strictly, in MkDocs and in Sphinx."
	@"$(BIN)/mkdocs" build --strict --quiet -f example-site/mkdocs/mkdocs.yml -d "$(OUT)/example/mkdocs" --no-directory-urls
	@"$(BIN)/sphinx-build" -W -q -d "$(OUT)/doctrees" example-site/sphinx/docs "$(OUT)/example/sphinx"
	@"$(BIN)/python" example-site/demo_agent.py "$(OUT)/example/report.html"
	@echo
	@echo "Open the two sites and the report in a browser:"
	@echo "  $(OUT)/example/mkdocs/index.html"
	@echo "  $(OUT)/example/sphinx/index.html"
	@echo "  $(OUT)/example/report.html"
	@echo "To see the gate fail: make demo-fail"

demo-fail: $(DEMO_INSTALLED)
	@"$(BIN)/python" example-site/demo_fail.py

test: $(INSTALLED)
	"$(BIN)/pytest" -n auto --dist loadgroup

# The core, in one host, with no browser and hardly a subprocess.
QUICK := config model scoring sources text verify gate/test_ownership.py gate/test_provenance.py
quick: $(INSTALLED)
	"$(BIN)/pytest" -q -n auto -k "not rst and not myst and not sphinx" $(addprefix tests/,$(QUICK))

lint: $(INSTALLED)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

docs: $(INSTALLED)
	"$(BIN)/mkdocs" build --strict

reference: $(INSTALLED)
	"$(BIN)/python" scripts/reference_tables.py

# Protection is sticky, so the records start from nothing.
define remake_records
	rm -rf example-site/$(1)/docs/.stability
	cd example-site/$(1) && for page in index uploads; do \
	  "$(BIN)/draft-stability" import ../drafts/$$page.json --page docs/$$page.$(2) || exit; \
	done
	cd example-site/$(1) && PYTHONPATH=.. "$(BIN)/draft-stability" verify \
	  'docs/index.$(2)#configuration' 'docs/uploads.$(2)#file-size' 'docs/uploads.$(2)#retries'
	cd example-site/$(1) && "$(BIN)/draft-stability" approve 'docs/index.$(2)#configuration' \
	  --by @example/docs --reason "Matches src/config.py."
endef

example-records: $(INSTALLED)
	$(call remake_records,mkdocs,md)
	$(call remake_records,sphinx,rst)

$(INSTALLED): pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet -e ".[dev]"
	touch "$@" "$(DEMO_INSTALLED)"

# Only the two hosts and the example's themes. Most of their modules are never imported,
# so compiling them all is wasted.
$(DEMO_INSTALLED): pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --no-compile -e ".[mkdocs,sphinx]" furo mkdocs-material
	touch "$@"

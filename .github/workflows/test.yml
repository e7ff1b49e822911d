# Untried: this has not run on GitHub yet.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"] # the oldest supported, and the newest release
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      # The newest Python may have no fugashi wheel yet, which then builds against MeCab.
      - run: sudo apt-get update && sudo apt-get install --yes libmecab-dev
      - run: make test

  # The tests use an editable install with MeCab. This covers the packaged data, and janome.
  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip wheel --no-deps --wheel-dir dist .
      - run: pip install dist/*.whl
      - run: tagyose demo
        working-directory: ${{ runner.temp }}

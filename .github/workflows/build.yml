# UNTRIED: this workflow has never run. The build was tried on Linux and under Wine only.
name: Build the app

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows, runner: windows-latest }
          - { name: macos-apple-silicon, runner: macos-latest }
          - { name: macos-intel, runner: macos-15-intel }
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -c packaging/constraints.txt ".[dev]"
      - run: python packaging/build.py
      - uses: actions/upload-artifact@v7
        with:
          name: Turtlebox-${{ matrix.name }}
          path: dist/*.zip
          if-no-files-found: error
          compression-level: 0

# Copy to .github/workflows/ in a treebank's repository, and set the variable ARCWISE there
# to what pip should install: arcwise's git URL, as git+URL@TAG.
name: Guidelines

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${ARCWISE:?set the repository variable ARCWISE}"
        env:
          ARCWISE: ${{ vars.ARCWISE }}
      - run: arcwise check . --format github

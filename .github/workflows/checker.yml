# UNTRIED: this workflow has never run. Under Settings, Pages, set the source to GitHub Actions.
name: Publish the checking page

on:
  workflow_dispatch:
  # Not on tags: by default, the github-pages environment takes only the default branch.
  push:
    branches: [main]
    paths: ["resources/checker/**", "turtlebox/**", ".github/workflows/checker.yml"]

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install .
      - run: mkdir site && python -m turtlebox checker site/index.html
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5

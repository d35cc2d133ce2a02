# Copy this file to .github/workflows/conform.yml, and set two repository variables:
#   CONFORM_REPOSITORY  the URL of your git copy of the kit
#   CONFORM_REF         a commit or tag in it, so that the suite changes only when you say so
name: conform

on: [push, pull_request]

permissions:
  contents: read

jobs:
  conform:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6

      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false

      - name: Get the kit
        env:
          CONFORM_REPOSITORY: ${{ vars.CONFORM_REPOSITORY }}
          CONFORM_REF: ${{ vars.CONFORM_REF }}
        run: |
          git clone --quiet -- "${CONFORM_REPOSITORY:?set this repository variable}" .conform-kit
          git -C .conform-kit checkout --quiet "${CONFORM_REF:?set this repository variable}" --

      - uses: ./.conform-kit
        with:
          command: ./adapter
          require: diff,verify,v3
          known-failures: known-failures.txt

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: conform-reports
          path: conform-reports

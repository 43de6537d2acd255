name: CI

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Fetch the base branch's config
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          # The whole tree, so that the old config finds its old roster.
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          [ -f "$RUNNER_TEMP/base/balance.toml" ] || echo "format = 1" > "$RUNNER_TEMP/base/balance.toml"
          echo "BASELINE=$RUNNER_TEMP/base/balance.toml" >> "$GITHUB_ENV"
      - name: Lint, build the report and run the tests
        run: REPORT_ARGS="${BASELINE:+--baseline $BASELINE}" bash .ci/run
      - name: Write the verdicts to the job summary
        if: ${{ !cancelled() && hashFiles('reports/verdicts.md') != '' }}
        run: cat reports/verdicts.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && hashFiles('reports/index.html') != '' }}
        with:
          name: balance-report
          path: reports

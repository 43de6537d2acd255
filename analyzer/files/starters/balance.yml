# Builds the balance report on each push and pull request, and fails when a claim does.
#
# melee-odds is on no package index, so say where it is installed from. Either:
#   - set the repository variable MELEE_ODDS_SOURCE to anything that pip takes, such as git+URL@COMMIT; or
#   - commit its wheel as vendor/melee_odds-*.whl (in its clone: pip wheel --no-deps .).
name: Balance

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install melee-odds
        env:
          SOURCE: ${{ vars.MELEE_ODDS_SOURCE }}
        run: |
          if [ -n "$SOURCE" ]; then
            python -m pip install "$SOURCE"
          elif compgen -G "vendor/melee_odds-*.whl" > /dev/null; then
            python -m pip install vendor/melee_odds-*.whl
          else
            echo "::error::Set the repository variable MELEE_ODDS_SOURCE, or commit vendor/melee_odds-*.whl"
            exit 1
          fi
      - name: Fetch the base branch's config
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          # The whole tree, so that the old config finds its old roster.
          git worktree add --detach "$RUNNER_TEMP/base" "$BASE"
          [ -f "$RUNNER_TEMP/base/balance.toml" ] || echo "format = 1" > "$RUNNER_TEMP/base/balance.toml"
          echo "BASELINE=$RUNNER_TEMP/base/balance.toml" >> "$GITHUB_ENV"
      - name: Build the report
        run: melee-odds report --out reports ${BASELINE:+--baseline "$BASELINE"}
      - name: Write the verdicts to the job summary
        if: ${{ !cancelled() && hashFiles('reports/verdicts.md') != '' }}
        run: cat reports/verdicts.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && hashFiles('reports/index.html') != '' }}
        with:
          name: balance-report
          path: reports

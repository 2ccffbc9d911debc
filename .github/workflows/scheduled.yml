name: Scheduled checks

# The checks that take too long for every change.
on:
  schedule:
    - cron: "41 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  scheduled:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu forbids the user namespace in which the rollouts get a network of their own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make --keep-going scheduled

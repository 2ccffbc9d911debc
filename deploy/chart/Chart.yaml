# Written by `make generate`. Do not edit.
apiVersion: v2
appVersion: 0.1.0
description: Forecasts rollouts of CI-runner and worker-node pools, and guards their selectors, finalizers and credentials
name: poolwarden
version: 0.1.0

apiVersion: v2
name: gha-runner-scale-set
description: Stands in for ARC's chart, with its name, its marks and its need of a cluster
version: 0.1.0
appVersion: "1"

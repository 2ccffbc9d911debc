githubConfigUrl: https://github.com/example-org
container: runner
annotations: {}

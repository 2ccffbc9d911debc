# Written by `make replays`. Do not edit.
- request: |
    !KubernetesGetResource
    api_version: v1
    kind: Secret
    name: github-auth
    namespace: ci
    disable_cache: true
  response:
    payload: '{"apiVersion":"v1","data":{"github_token":"ZXhhbXBsZS1uZXctdG9rZW4="},"kind":"Secret","metadata":{"labels":{"poolwarden.io/track-credentials":"true"},"name":"github-auth","namespace":"ci","uid":"11111111-1111-1111-1111-111111111111"}}'
    type: Success
  type: Exchange

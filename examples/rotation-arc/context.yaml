apiVersion: v1
kind: Secret
metadata:
  name: github-auth
  namespace: ci
  uid: 11111111-1111-1111-1111-111111111111
  labels:
    poolwarden.io/track-credentials: 'true'
data:
  github_token: ZXhhbXBsZS1uZXctdG9rZW4=

apiVersion: v1
kind: Secret
metadata:
  name: shop-pull
  namespace: clusters
  uid: 22222222-2222-2222-2222-222222222222
  labels:
    poolwarden.io/track-credentials: 'true'
data:
  .dockerconfigjson: eyJhdXRocyI6eyJleGFtcGxlLmNvbSI6eyJhdXRoIjoib2xkIn19fQ==

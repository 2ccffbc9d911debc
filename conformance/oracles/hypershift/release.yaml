# What the controller reads of a release.
metadata: {name: VERSION}
spec:
  tags:
    - {name: hypershift, from: {name: "registry.example.com/operator:VERSION"}}
    - {name: haproxy-router, from: {name: "registry.example.com/haproxy:VERSION"}}
streamMetadata:
  architectures:
    x86_64:
      artifacts:
        openstack:
          release: VERSION
          formats: {qcow2.gz: {disk: {location: "https://images.example.com/VERSION", sha256: VERSION}}}
      images:
        aws: {regions: {us-east-1: {image: ami-east-VERSION}, us-west-2: {image: ami-west-VERSION}}}
        kubevirt: {digest-ref: "registry.example.com/disk@sha256:VERSION"}
      rhel-coreos-extensions:
        aws-winli: {regions: {us-east-1: {image: ami-windows-VERSION}}}
        marketplace:
          azure:
            no-purchase-plan:
              hyperVGen1: {publisher: example, offer: rhcos, sku: first, version: VERSION}
              hyperVGen2: {publisher: example, offer: rhcos, sku: second, version: VERSION}
    ppc64le:
      images:
        powervs: {regions: {au-syd: {release: VERSION, object: disk, bucket: images}}}

package main

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/openshift/api/image/docker10"
	"github.com/openshift/hypershift/support/releaseinfo"
	"github.com/openshift/hypershift/support/thirdparty/library-go/pkg/image/dockerv1client"
	"github.com/openshift/hypershift/support/util"
	"sigs.k8s.io/yaml"
)

//go:embed release.yaml
var releaseTemplate string

var taggedVersion = regexp.MustCompile(`:(\d+\.\d+\.\d+)`)

// registry has a release for every version, with component and boot images of its own.
type registry struct{ util.ImageMetadataProvider }

func (registry) Lookup(_ context.Context, image string, _ []byte) (*releaseinfo.ReleaseImage, error) {
	version := taggedVersion.FindStringSubmatch(image)
	if version == nil {
		return nil, fmt.Errorf("there is no release %q", image)
	}
	release := &releaseinfo.ReleaseImage{}
	return release, yaml.Unmarshal([]byte(strings.ReplaceAll(releaseTemplate, "VERSION", version[1])), release)
}

// ImageMetadata describes a control plane operator with the capabilities of a current one.
func (registry) ImageMetadata(context.Context, string, []byte) (*dockerv1client.DockerImageConfig, error) {
	return &dockerv1client.DockerImageConfig{Config: &docker10.DockerConfig{Labels: map[string]string{
		"io.openshift.hypershift.control-plane-operator-skips-haproxy":                    "true",
		"io.openshift.hypershift.control-plane-operator-creates-aws-sg":                   "true",
		"io.openshift.hypershift.control-plane-operator-manages.decompress-decode-config": "true",
	}}}, nil
}

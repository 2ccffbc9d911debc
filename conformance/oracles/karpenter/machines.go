package main

import (
	"strings"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	corev1 "k8s.io/api/core/v1"
	karpenterv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
)

// sampleMachines returns the labels that AWS would give a few kinds of node.
func sampleMachines() []map[string]string {
	types := []struct{ name, category, generation, cpus, arch string }{
		{"m5.large", "m", "5", "2", "amd64"},
		{"m6i.2xlarge", "m", "6", "8", "amd64"},
		{"c7i.4xlarge", "c", "7", "16", "amd64"},
		{"r4.xlarge", "r", "4", "4", "amd64"},
		{"m7g.xlarge", "m", "7", "4", "arm64"},
		{"c6g.8xlarge", "c", "6", "32", "arm64"},
	}
	var machines []map[string]string
	for _, machine := range types {
		family, size, _ := strings.Cut(machine.name, ".")
		for _, zone := range []string{"eu-west-1a", "eu-west-1b"} {
			for _, capacity := range []string{karpenterv1.CapacityTypeSpot, karpenterv1.CapacityTypeOnDemand} {
				machines = append(machines, map[string]string{
					corev1.LabelInstanceTypeStable:   machine.name,
					corev1.LabelArchStable:           machine.arch,
					corev1.LabelOSStable:             "linux",
					corev1.LabelTopologyRegion:       "eu-west-1",
					corev1.LabelTopologyZone:         zone,
					karpenterv1.CapacityTypeLabelKey: capacity,
					awsv1.LabelInstanceCategory:      machine.category,
					awsv1.LabelInstanceGeneration:    machine.generation,
					awsv1.LabelInstanceFamily:        family,
					awsv1.LabelInstanceSize:          size,
					awsv1.LabelInstanceCPU:           machine.cpus,
				})
			}
		}
	}
	return machines
}

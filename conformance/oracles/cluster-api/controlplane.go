package main

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	kubeadm "sigs.k8s.io/cluster-api/controlplane/kubeadm/pkg"
	"sigs.k8s.io/cluster-api/controlplane/kubeadm/pkg/desiredstate"
	webhooks "sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/admission"

	"poolwarden/conformance/oracles/protocol"
)

const controlPlanePool = "control-plane"

func decideControlPlane(question protocol.Question) (protocol.Outcome, error) {
	before, after, err := admit[controlplanev1.KubeadmControlPlane](question, &webhooks.KubeadmControlPlane{})
	if err != nil {
		return protocol.Outcome{}, err
	}
	return compareControlPlanes(before, after)
}

// compareControlPlanes judges the machine that began the cluster, and one that joined it.
func compareControlPlanes(before, after *controlplanev1.KubeadmControlPlane) (protocol.Outcome, error) {
	outdated := 0
	for _, hasJoined := range []bool{false, true} {
		fits, err := machineFits(before, after, hasJoined)
		if err != nil {
			return protocol.Outcome{}, err
		}
		if !fits {
			outdated++
		}
	}
	return protocol.Tally(controlPlanePool, protocol.Replace, outdated, 2), nil
}

func machineFits(before, after *controlplanev1.KubeadmControlPlane, hasJoined bool) (bool, error) {
	cluster := &clusterv1.Cluster{}
	cluster.Name = "cluster"
	machine, err := desiredstate.ComputeDesiredMachine(before, cluster, "", nil)
	if err != nil {
		return false, err
	}
	machine.CreationTimestamp = launchTime
	machine.Spec.Bootstrap.ConfigRef = clusterv1.ContractVersionedObjectReference{
		APIGroup: bootstrapv1.GroupVersion.Group, Kind: "KubeadmConfig", Name: machine.Name,
	}
	config, errConfig := desiredstate.ComputeDesiredKubeadmConfig(before, cluster, hasJoined, machine.Name, nil)
	host, errHost := desiredstate.ComputeDesiredInfraMachine(ctx, anyProvider, before, cluster, machine.Name, nil)
	if err := errors.Join(errConfig, errHost); err != nil {
		return false, err
	}
	fits, _, err := kubeadm.UpToDate(ctx, anyProvider, cluster, machine, after, &judgementTime,
		map[string]*unstructured.Unstructured{machine.Name: host},
		map[string]*bootstrapv1.KubeadmConfig{machine.Name: config})
	return fits, err
}

package main

import (
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinedeployment/mdutil"
	webhooks "sigs.k8s.io/cluster-api/core/webhooks/admission"

	"poolwarden/conformance/oracles/protocol"
)

func decideDeployment(question protocol.Question) (protocol.Outcome, error) {
	before, after, err := admit[clusterv1.MachineDeployment](question, &webhooks.MachineDeployment{})
	if err != nil || !needsNewSet(before, after) {
		return protocol.Outcome{}, err
	}
	return protocol.Outcome{Rolls: map[string]string{"machines": protocol.Replace}}, nil
}

func needsNewSet(before, after *clusterv1.MachineDeployment) bool {
	running := &clusterv1.MachineSet{Spec: clusterv1.MachineSetSpec{Template: before.Spec.Template}}
	running.CreationTimestamp = launchTime
	kept, _, _, _ := mdutil.FindNewAndOldMachineSets(after, []*clusterv1.MachineSet{running}, judgementTime)
	return kept == nil
}

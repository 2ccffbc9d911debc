package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	webhooks "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/exp/topology/desiredstate"
	"sigs.k8s.io/cluster-api/exp/topology/scope"

	"poolwarden/conformance/oracles/protocol"
)

// decideTopology renders both Clusters from their class, and judges what was rendered as the
// other two kinds are judged. That is where a topology ends up once its upgrade has run.
func decideTopology(question protocol.Question) (protocol.Outcome, error) {
	oldCluster, newCluster, err := protocol.Decode[clusterv1.Cluster](question)
	class := &clusterv1.ClusterClass{}
	if err := errors.Join(err, json.Unmarshal(question.Related, class)); err != nil {
		return protocol.Outcome{}, err
	}
	before, errBefore := render(oldCluster, class)
	after, errAfter := render(newCluster, class)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return protocol.Outcome{}, err
	}
	outcome, err := compareControlPlanes(before.controlPlane, after.controlPlane)
	if outcome.Rolls == nil {
		outcome.Rolls = map[string]string{}
	}
	for name, deployment := range after.deployments {
		if earlier := before.deployments[name]; earlier != nil && needsNewSet(earlier, deployment) {
			outcome.Rolls[name] = protocol.Replace
		}
	}
	return outcome, err
}

type rendering struct {
	controlPlane *controlplanev1.KubeadmControlPlane
	deployments  map[string]*clusterv1.MachineDeployment
}

func render(cluster *clusterv1.Cluster, class *clusterv1.ClusterClass) (*rendering, error) {
	if cluster.GetClassKey().Name != class.Name || cluster.GetClassKey().Namespace != class.Namespace {
		return nil, errors.New("the Cluster names a class that does not exist")
	}
	hook := &webhooks.Cluster{Client: withClass(class)}
	if err := hook.Default(ctx, cluster); err != nil {
		return nil, err
	}
	if _, err := hook.ValidateCreate(ctx, cluster); err != nil {
		return nil, err
	}
	// A workload cluster is contacted only for MachinePools that already have nodes.
	generator, err := desiredstate.NewGenerator(anyProvider, struct{ clustercache.ClusterCache }{}, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	input := scope.New(cluster)
	input.Current.ControlPlane = &scope.ControlPlaneState{}
	input.Blueprint = blueprint(cluster, class)
	state, err := generator.Generate(ctx, input)
	if err != nil {
		return nil, err
	}

	result := &rendering{&controlplanev1.KubeadmControlPlane{}, map[string]*clusterv1.MachineDeployment{}}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(state.ControlPlane.Object.Object, result.controlPlane)
	result.controlPlane.Spec.MachineTemplate.Spec.InfrastructureRef.Name = nameByContent(state.ControlPlane.InfrastructureMachineTemplate)
	for name, deployment := range state.MachineDeployments {
		machine := &deployment.Object.Spec.Template.Spec
		machine.InfrastructureRef.Name = nameByContent(deployment.InfrastructureMachineTemplate)
		machine.Bootstrap.ConfigRef.Name = nameByContent(deployment.BootstrapTemplate)
		result.deployments[name] = deployment.Object
	}
	return result, err
}

// nameByContent stands in for template rotation, which needs an API server: the controller gives
// a template a new name when its spec changes.
func nameByContent(template *unstructured.Unstructured) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, template.Object["spec"])))
}

// The Cluster API oracle admits an object through upstream's webhooks, and asks the controllers'
// own comparisons whether the machines of the old object still fit the new one.
package main

import (
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"poolwarden/conformance/oracles/protocol"
)

const module = "sigs.k8s.io/cluster-api"

var (
	// The defaulters read the old object only to keep its replicas, so they are told of a CREATE.
	ctx = admission.NewContextWithRequest(context.Background(), admission.Request{
		AdmissionRequest: admissionv1.AdmissionRequest{Operation: admissionv1.Create},
	})
	// Machines are as old as the plan's objects, and judged once every `rollout.after` has passed.
	launchTime    = metav1.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	judgementTime = metav1.Date(2040, time.January, 1, 0, 0, 0, 0, time.UTC)
)

func main() {
	log.SetLogger(logr.Discard())
	utilruntime.Must(feature.MutableGates.Set("ClusterTopology=true,KubeadmBootstrapFormatIgnition=true"))
	deciders := map[string]func(protocol.Question) (protocol.Outcome, error){
		"MachineDeployment":   decideDeployment,
		"KubeadmControlPlane": decideControlPlane,
		"Cluster":             decideTopology,
	}
	protocol.Serve(protocol.Greeting{
		Provenance: protocol.Provenance{
			Upstream: protocol.Versions(module),
			Calls:    []string{"mdutil.FindNewAndOldMachineSets", "kubeadm.UpToDate", "desiredstate.Generator.Generate"},
			Effects:  []string{protocol.Replace},
		},
		CRDs: protocol.ModuleFiles(module,
			"core/config/crd/bases/cluster.x-k8s.io_machinedeployments.yaml",
			"core/config/crd/bases/cluster.x-k8s.io_clusters.yaml",
			"controlplane/kubeadm/config/crd/bases/controlplane.cluster.x-k8s.io_kubeadmcontrolplanes.yaml"),
	}, func(question protocol.Question) (protocol.Answer, error) {
		outcome, err := deciders[question.Kind](question)
		return protocol.Answer{Outcome: outcome}, err
	})
}

type webhook[T any] interface {
	Default(context.Context, *T) error
	ValidateUpdate(context.Context, *T, *T) (admission.Warnings, error)
}

// admit decodes both sides of an update and passes them through upstream's webhook.
func admit[T any](question protocol.Question, hook webhook[T]) (before, after *T, err error) {
	if before, after, err = protocol.Decode[T](question); err != nil {
		return nil, nil, err
	}
	if err := errors.Join(hook.Default(ctx, before), hook.Default(ctx, after)); err != nil {
		return nil, nil, err
	}
	_, err = hook.ValidateUpdate(ctx, before, after)
	return before, after, err
}

// anyProvider is a cluster in which every provider is installed and every template exists.
var anyProvider = interceptor.NewClient(nil, interceptor.Funcs{
	Get: func(_ context.Context, _ client.WithWatch, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
		into.SetName(key.Name)
		into.SetLabels(map[string]string{clusterv1.GroupVersion.String(): clusterv1.GroupVersion.Version})
		if template, ok := into.(*unstructured.Unstructured); ok {
			return unstructured.SetNestedField(template.Object, key.Name, "spec", "template", "spec", "origin")
		}
		return nil
	},
})

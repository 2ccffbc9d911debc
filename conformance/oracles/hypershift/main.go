// The HyperShift oracle reconciles a NodePool on each side of an update, and compares what the
// controller writes into its MachineDeployment or, for an in-place pool, its MachineSet.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/go-logr/logr"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/openshift/hypershift/hypershift-operator/controllers/nodepool"
	"github.com/openshift/hypershift/kubevirtexternalinfra"
	"github.com/openshift/hypershift/support/upsert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"poolwarden/conformance/oracles/protocol"
)

const (
	module    = "github.com/openshift/hypershift"
	crdFolder = "cmd/install/assets/hypershift-operator/zz_generated.crd-manifests/"
)

func main() {
	log.SetLogger(logr.Discard())
	protocol.Serve(protocol.Greeting{
		Provenance: protocol.Provenance{
			Upstream: protocol.Versions(module),
			Calls:    []string{"NodePoolReconciler.Reconcile"},
			Effects:  []string{protocol.Replace, protocol.InPlace},
		},
		// Only the preview's NodePool has OpenStack.
		CRDs: protocol.ModuleFiles(module, crdFolder+"hostedclusters-Default.crd.yaml", crdFolder+"nodepools-TechPreviewNoUpgrade.crd.yaml"),
	}, decide)
}

func decide(question protocol.Question) (protocol.Answer, error) {
	before, errBefore := reconciled(question, question.Old)
	after, errAfter := reconciled(question, question.New)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return protocol.Answer{}, err
	}
	if reflect.DeepEqual(before.members, after.members) {
		return protocol.Answer{}, nil
	}
	effect := protocol.Replace
	if after.pool.Spec.Management.UpgradeType == hyperv1.UpgradeTypeInPlace {
		effect = protocol.InPlace
	}
	return protocol.Answer{Outcome: protocol.Outcome{Rolls: map[string]string{"nodes": effect}}}, nil
}

// reconciled runs the controller once, on the edited object and its counterpart.
func reconciled(question protocol.Question, edited json.RawMessage) (*management, error) {
	poolText, clusterText := edited, question.Related
	if question.Kind == "HostedCluster" {
		poolText, clusterText = clusterText, poolText
	}
	world := &management{}
	if err := errors.Join(json.Unmarshal(poolText, &world.pool), json.Unmarshal(clusterText, &world.cluster)); err != nil {
		return nil, err
	}
	// A pause only puts a rollout off, so the pool is judged as it is once the pause ends.
	world.pool.Spec.PausedUntil = nil

	cluster := world.client()
	controller := nodepool.NodePoolReconciler{
		Client:                 cluster,
		CreateOrUpdateProvider: upsert.New(false),
		ReleaseProvider:        registry{},
		ImageMetadataProvider:  registry{},
		KubevirtInfraClients:   kubevirtexternalinfra.NewMockKubevirtInfraClientMap(cluster, "1.5.0", "1.33.0"),
	}
	// The controller's event recorder cannot be set, so a failure ends in a panic: a refusal too.
	_, err := controller.Reconcile(context.Background(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&world.pool)})
	if err == nil && world.members == nil {
		err = errors.New("the controller stopped before it made machines")
	}
	return world, err
}

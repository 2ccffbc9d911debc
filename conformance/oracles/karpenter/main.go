// The Karpenter oracle launches sample NodeClaims from the old NodePool, and lets Karpenter's
// disruption controller mark them under the new one. For a node class it compares Hash.
package main

import (
	"context"
	"errors"
	"fmt"

	awsapis "github.com/aws/karpenter-provider-aws/pkg/apis"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/awslabs/operatorpkg/status"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/log"
	karpenterv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
	"sigs.k8s.io/karpenter/pkg/controllers/nodeclaim/disruption"
	provisioning "sigs.k8s.io/karpenter/pkg/controllers/provisioning/scheduling"
	"sigs.k8s.io/karpenter/pkg/operator/options"
	"sigs.k8s.io/karpenter/pkg/scheduling"

	"poolwarden/conformance/oracles/protocol"
)

const pool = "nodes"

func main() {
	log.SetLogger(logr.Discard())
	protocol.Serve(protocol.Greeting{
		Provenance: protocol.Provenance{
			Upstream: protocol.Versions("sigs.k8s.io/karpenter", "github.com/aws/karpenter-provider-aws"),
			Calls:    []string{"NodePool.Hash", "nodeclaim/disruption.Controller.Reconcile", "EC2NodeClass.Hash"},
			Effects:  []string{protocol.Replace},
		},
		CRDs: []string{string(awsapis.NodePoolCRD), string(awsapis.EC2NodeClassCRD)},
	}, func(question protocol.Question) (protocol.Answer, error) {
		if question.Kind == "NodePool" {
			return decideNodePool(question)
		}
		return decideNodeClass(question)
	})
}

func decideNodeClass(question protocol.Question) (protocol.Answer, error) {
	before, after, err := protocol.Decode[awsv1.EC2NodeClass](question)
	caBundle := new("the cluster's CA")
	if err != nil || before.Hash(caBundle) == after.Hash(caBundle) {
		return protocol.Answer{}, err
	}
	return protocol.Answer{Outcome: protocol.Outcome{Rolls: map[string]string{pool: protocol.Replace}}}, nil
}

func decideNodePool(question protocol.Question) (protocol.Answer, error) {
	ctx := options.ToContext(context.Background(), &options.Options{})
	before, after, err := protocol.Decode[karpenterv1.NodePool](question)
	if err != nil {
		return protocol.Answer{}, err
	}
	if err := after.RuntimeValidate(ctx); err != nil {
		return protocol.Answer{}, err
	}
	// Karpenter's hash controller writes these after each update.
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, karpenterv1.NodePoolHashAnnotationKey, after.Hash())
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, karpenterv1.NodePoolHashVersionAnnotationKey, karpenterv1.NodePoolHashVersion)

	controller := disruption.NewController(clock.RealClock{}, clientWith(after), steadyCloud{})
	claims, drifted := launch(before), 0
	if len(claims) == 0 {
		return protocol.Answer{}, errors.New("no sample machine fits the old NodePool")
	}
	for _, claim := range claims {
		if _, err := controller.Reconcile(ctx, claim); err != nil {
			return protocol.Answer{}, fmt.Errorf("reconciling a NodeClaim: %w", err)
		}
		if claim.StatusConditions().IsTrue(karpenterv1.ConditionTypeDrifted) {
			drifted++
		}
	}
	return protocol.Answer{Outcome: protocol.Tally(pool, protocol.Replace, drifted, len(claims))}, nil
}

// launch returns a running NodeClaim for each sample machine that the NodePool allows.
func launch(nodePool *karpenterv1.NodePool) []*karpenterv1.NodeClaim {
	template := provisioning.NewNodeClaimTemplate(nodePool)
	// With no instance types on offer, only a static claim keeps the NodePool's requirements.
	template.IsStaticNodeClaim = true
	blank := template.ToNodeClaim()
	blank.CreationTimestamp = metav1.Now()
	blank.StatusConditions().SetTrue(karpenterv1.ConditionTypeLaunched)

	wanted := scheduling.NewNodeSelectorRequirementsWithMinValues(blank.Spec.Requirements...)
	var claims []*karpenterv1.NodeClaim
	for _, labels := range sampleMachines() {
		claim := blank.DeepCopy()
		for key, value := range labels {
			metav1.SetMetaDataLabel(&claim.ObjectMeta, key, value)
		}
		if scheduling.NewLabelRequirements(claim.Labels).Compatible(wanted) == nil {
			claims = append(claims, claim)
		}
	}
	return claims
}

// clientWith serves one NodePool and discards status writes, which is all that the controller asks.
func clientWith(nodePool *karpenterv1.NodePool) client.Client {
	return interceptor.NewClient(nil, interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
			nodePool.DeepCopyInto(into.(*karpenterv1.NodePool))
			return nil
		},
		SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
			return nil
		},
	})
}

// steadyCloud is a cloud in which nothing drifts by itself.
type steadyCloud struct{ cloudprovider.CloudProvider }

func (steadyCloud) IsDrifted(context.Context, *karpenterv1.NodeClaim) (cloudprovider.DriftReason, error) {
	return "", nil
}

func (steadyCloud) GetSupportedNodeClasses() []status.Object {
	return []status.Object{&awsv1.EC2NodeClass{}}
}

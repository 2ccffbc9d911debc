package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/cluster-api/util/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// withClass marks the class as reconciled, and returns a cluster that holds only that class.
func withClass(class *clusterv1.ClusterClass) client.Client {
	class.Status = clusterv1.ClusterClassStatus{}
	for _, variable := range class.Spec.Variables {
		class.Status.Variables = append(class.Status.Variables, clusterv1.ClusterClassStatusVariable{
			Name: variable.Name,
			Definitions: []clusterv1.ClusterClassStatusVariableDefinition{
				{From: clusterv1.VariableDefinitionFromInline, Required: variable.Required, Schema: variable.Schema},
			},
		})
	}
	conditions.Set(class, metav1.Condition{Type: clusterv1.ClusterClassVariablesReadyCondition, Status: metav1.ConditionTrue})
	return interceptor.NewClient(nil, interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
			class.DeepCopyInto(into.(*clusterv1.ClusterClass))
			return nil
		},
	})
}

// blueprint gives the class its templates. Each differs from the others, and the class's patches
// fill them.
func blueprint(cluster *clusterv1.Cluster, class *clusterv1.ClusterClass) *scope.ClusterBlueprint {
	template := func(reference clusterv1.ClusterClassTemplateReference) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": reference.APIVersion,
			"kind":       reference.Kind,
			"metadata":   map[string]any{"name": reference.Name, "namespace": class.Namespace},
			"spec":       map[string]any{"template": map[string]any{"spec": map[string]any{"origin": reference.Name}}},
		}}
	}
	result := &scope.ClusterBlueprint{
		Topology:                      cluster.Spec.Topology,
		ClusterClass:                  class,
		InfrastructureClusterTemplate: template(class.Spec.Infrastructure.TemplateRef),
		ControlPlane: &scope.ControlPlaneBlueprint{
			Template:                      template(class.Spec.ControlPlane.TemplateRef),
			InfrastructureMachineTemplate: template(class.Spec.ControlPlane.MachineInfrastructure.TemplateRef),
		},
		MachineDeployments: map[string]*scope.MachineDeploymentBlueprint{},
	}
	for _, worker := range class.Spec.Workers.MachineDeployments {
		result.MachineDeployments[worker.Class] = &scope.MachineDeploymentBlueprint{
			BootstrapTemplate:             template(worker.Bootstrap.TemplateRef),
			InfrastructureMachineTemplate: template(worker.Infrastructure.TemplateRef),
		}
	}
	return result
}

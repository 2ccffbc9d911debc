package main

import (
	"context"
	"encoding/json"
	"errors"

	openstackapi "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack"
	openstackhelper "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/helper"
	openstackv1alpha1 "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/v1alpha1"
	openstackvalidation "github.com/gardener/gardener-extension-provider-openstack/pkg/apis/openstack/validation"
	openstackworker "github.com/gardener/gardener-extension-provider-openstack/pkg/controller/worker"
	"github.com/gardener/gardener/extensions/pkg/controller"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

const openstack = "openstack"

// validateOnOpenStack runs the checks of worker pools from the extension's webhook.
func validateOnOpenStack(before, after *core.Shoot) error {
	cloud := &openstackapi.CloudProfileConfig{ServerGroupPolicies: []string{"soft-affinity", "soft-anti-affinity"}}
	path, workers := field.NewPath("workers"), after.Spec.Provider.Workers
	faults := openstackvalidation.ValidateWorkersUpdate(before.Spec.Provider.Workers, workers, path)
	return append(faults, openstackvalidation.ValidateWorkers(workers, cloud, path)...).ToAggregate()
}

// openStackClass returns the name of the machine class that the extension generates for a rolling
// pool with this node-agent key. The pool's machines are replaced when that name changes.
func openStackClass(shoot *v1beta1.Shoot, worker *v1beta1.Worker, key string) (string, error) {
	image := extensionsv1alpha1.MachineImage{Name: worker.Machine.Image.Name, Version: *worker.Machine.Image.Version}
	pool := extensionsv1alpha1.WorkerPool{
		Name:                worker.Name,
		MachineType:         worker.Machine.Type,
		MachineImage:        image,
		Zones:               worker.Zones,
		Labels:              worker.Labels,
		ProviderConfig:      worker.ProviderConfig,
		NodeAgentSecretName: &key,
		NodeTemplate:        &extensionsv1alpha1.NodeTemplate{Capacity: corev1.ResourceList{}},
	}
	config, err := openstackhelper.WorkerConfigFromRawExtension(worker.ProviderConfig)
	// gardenlet copies the volumes into types that have the same JSON.
	errVolume := json.Unmarshal(raw(worker.Volume).Raw, &pool.Volume)
	errData := json.Unmarshal(raw(worker.DataVolumes).Raw, &pool.DataVolumes)
	if err := errors.Join(err, errVolume, errData); err != nil {
		return "", err
	}

	resource := &extensionsv1alpha1.Worker{}
	resource.Spec.Pools = []extensionsv1alpha1.WorkerPool{pool}
	resource.Spec.InfrastructureProviderStatus = raw(anyInfrastructure())
	resource.Status.ProviderStatus = raw(statusOf(pool, config))
	cluster := &controller.Cluster{Shoot: shoot, CloudProfile: profileWith(pool.MachineType)}
	delegate, err := openstackworker.NewWorkerDelegate(anyUserData, openstackhelper.Scheme, nil, resource, cluster, nil)
	if err != nil {
		return "", err
	}
	deployments, err := delegate.GenerateMachineDeployments(context.Background())
	if err != nil {
		return "", err
	}
	return deployments[0].ClassName, nil
}

func profileWith(machineType string) *v1beta1.CloudProfile {
	config := &openstackv1alpha1.CloudProfileConfig{}
	config.SetGroupVersionKind(openstackv1alpha1.SchemeGroupVersion.WithKind("CloudProfileConfig"))
	return &v1beta1.CloudProfile{Spec: v1beta1.CloudProfileSpec{
		MachineTypes:   []v1beta1.MachineType{{Name: machineType}},
		ProviderConfig: raw(config),
	}}
}

func anyInfrastructure() *openstackv1alpha1.InfrastructureStatus {
	status := &openstackv1alpha1.InfrastructureStatus{}
	status.SetGroupVersionKind(openstackv1alpha1.SchemeGroupVersion.WithKind("InfrastructureStatus"))
	status.SecurityGroups = []openstackv1alpha1.SecurityGroup{{Purpose: openstackv1alpha1.PurposeNodes}}
	status.Networks.Subnets = []openstackv1alpha1.Subnet{{Purpose: openstackv1alpha1.PurposeNodes}}
	return status
}

// statusOf stands in for the cloud, which has the pool's image and one server group for each policy.
func statusOf(pool extensionsv1alpha1.WorkerPool, config *openstackapi.WorkerConfig) *openstackv1alpha1.WorkerStatus {
	status := &openstackv1alpha1.WorkerStatus{}
	status.SetGroupVersionKind(openstackv1alpha1.SchemeGroupVersion.WithKind("WorkerStatus"))
	status.MachineImages = []openstackv1alpha1.MachineImage{
		{Name: pool.MachineImage.Name, Version: pool.MachineImage.Version, ID: "image", Architecture: new("amd64")},
	}
	if config.ServerGroup != nil {
		status.ServerGroupDependencies = []openstackv1alpha1.ServerGroupDependency{{PoolName: pool.Name, ID: config.ServerGroup.Policy}}
	}
	return status
}

// anyUserData is a cluster in which every Secret holds user data.
var anyUserData = interceptor.NewClient(nil, interceptor.Funcs{
	Get: func(_ context.Context, _ client.WithWatch, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
		into.(*corev1.Secret).Data = map[string][]byte{"": []byte("user data")}
		return nil
	},
})

// raw cannot fail, since every value here is one of upstream's API types.
func raw(value any) *runtime.RawExtension {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return &runtime.RawExtension{Raw: text}
}

package main

import (
	"context"
	"errors"
	"fmt"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/openshift/hypershift/control-plane-operator/controllers/hostedcontrolplane/ignition"
	"github.com/openshift/hypershift/control-plane-operator/controllers/hostedcontrolplane/manifests"
	"github.com/openshift/hypershift/support/api"
	"github.com/openshift/hypershift/support/config"
	"github.com/openshift/hypershift/support/globalconfig"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	capiv1 "sigs.k8s.io/cluster-api/api/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

const (
	kubeconfig = `{clusters: [{name: c, cluster: {server: "https://api.shop.example.net:6443"}}],
contexts: [{name: c, context: {cluster: c}}], current-context: c}`
	machineConfig = "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: %q}}"
)

// management is a management cluster with one pool, in which every Secret and ConfigMap that a user
// names exists, each with a content of its own.
type management struct {
	pool    hyperv1.NodePool
	cluster hyperv1.HostedCluster
	// members is what the controller wrote that decides whether running machines are up to date.
	members []any
}

func (m *management) client() client.Client {
	return fake.NewClientBuilder().WithScheme(api.Scheme).WithInterceptorFuncs(interceptor.Funcs{
		Get: m.get, List: m.list, Create: m.create,
		Update: func(context.Context, client.WithWatch, client.Object, ...client.UpdateOption) error { return nil },
		Patch: func(context.Context, client.WithWatch, client.Object, client.Patch, ...client.PatchOption) error {
			return nil
		},
		SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
			return nil
		},
	}).Build()
}

func (m *management) get(ctx context.Context, store client.WithWatch, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if key.Name == "" {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	isUsers := key.Namespace == m.cluster.Namespace
	switch object := into.(type) {
	case *hyperv1.NodePool:
		m.pool.DeepCopyInto(object)
		return nil
	case *hyperv1.HostedCluster:
		m.cluster.DeepCopyInto(object)
		return nil
	case *corev1.Secret:
		if isUsers || key.Name == "ignition-server-ca-cert" {
			object.Name = key.Name
			object.Data = map[string][]byte{
				corev1.DockerConfigJsonKey: []byte(key.Name), corev1.TLSCertKey: []byte(key.Name), "kubeconfig": []byte(kubeconfig),
			}
			return nil
		}
	case *corev1.ConfigMap:
		if isUsers {
			object.Data = map[string]string{"config": fmt.Sprintf(machineConfig, key.Name), "ca-bundle.crt": key.Name}
			return nil
		}
	}
	return store.Get(ctx, key, into)
}

func (m *management) list(_ context.Context, _ client.WithWatch, into client.ObjectList, options ...client.ListOption) (err error) {
	selector := (&client.ListOptions{}).ApplyOptions(options).LabelSelector
	if found, ok := into.(*corev1.ConfigMapList); ok && fmt.Sprint(selector) == "hypershift.openshift.io/core-ignition-config=true" {
		found.Items, err = coreConfigs(&m.cluster)
	}
	return err
}

// create notes the references by which Cluster API replaces a machine, or the one by which
// HyperShift updates it in place.
func (m *management) create(ctx context.Context, store client.WithWatch, object client.Object, _ ...client.CreateOption) error {
	switch made := object.(type) {
	case *capiv1.MachineDeployment:
		machine := made.Spec.Template.Spec
		m.members = []any{machine.Bootstrap, machine.InfrastructureRef, machine.Version, machine.FailureDomain}
	case *capiv1.MachineSet:
		m.members = []any{made.Spec.Template.Spec.Bootstrap}
	}
	return store.Create(ctx, object)
}

// coreConfigs are the machine configs that the control plane's operator renders for every pool.
func coreConfigs(cluster *hyperv1.HostedCluster) ([]corev1.ConfigMap, error) {
	fips, ssh, owner := manifests.IgnitionFIPSConfig(""), manifests.IgnitionWorkerSSHConfig(""), config.OwnerRef{}
	// The Secret's name stands for the key in it.
	err := errors.Join(
		ignition.ReconcileFIPSIgnitionConfig(fips, owner, cluster.Spec.FIPS),
		ignition.ReconcileWorkerSSHIgnitionConfig(ssh, owner, cluster.Spec.SSHKey.Name))
	if len(cluster.Spec.ImageContentSources) == 0 {
		return []corev1.ConfigMap{*fips, *ssh}, err
	}
	controlPlane := &hyperv1.HostedControlPlane{Spec: hyperv1.HostedControlPlaneSpec{ImageContentSources: cluster.Spec.ImageContentSources}}
	mirrorSet, mirrors := globalconfig.ImageDigestMirrorSet(), manifests.ImageContentPolicyIgnitionConfig("")
	err = errors.Join(err,
		globalconfig.ReconcileImageDigestMirrors(mirrorSet, controlPlane),
		ignition.ReconcileImageSourceMirrorsIgnitionConfigFromIDMS(mirrors, owner, mirrorSet))
	return []corev1.ConfigMap{*fips, *ssh, *mirrors}, err
}

// The Gardener oracle admits a Shoot as gardener-apiserver does, and compares each worker pool's
// node-agent key or, for an in-place pool, its status hash. On OpenStack it compares the machine
// class that the provider extension makes from that key.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	"github.com/gardener/gardener/pkg/api/core/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/install"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apiserver/features"
	"github.com/gardener/gardener/pkg/component/extensions/operatingsystemconfig"
	gardenerutils "github.com/gardener/gardener/pkg/utils/gardener"
	"github.com/gardener/gardener/plugin/pkg/shoot/resourcereservation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"

	"poolwarden/conformance/oracles/protocol"
)

var scheme = runtime.NewScheme()

func main() {
	install.Install(scheme)
	features.RegisterFeatureGates()
	protocol.Serve(protocol.Greeting{
		Provenance: protocol.Provenance{
			Upstream: protocol.Versions("github.com/gardener/gardener", "github.com/gardener/gardener-extension-provider-openstack"),
			Calls:    []string{"operatingsystemconfig.Key", "CalculateWorkerPoolHashForInPlaceUpdate", "WorkerDelegate.GenerateMachineDeployments"},
			Effects:  []string{protocol.Replace, protocol.InPlace},
		},
		CRDs: []string{shootCRD()},
	}, decide)
}

func decide(question protocol.Question) (protocol.Answer, error) {
	before, after, err := protocol.Decode[v1beta1.Shoot](question)
	if err != nil {
		return protocol.Answer{}, err
	}
	internalBefore, errBefore := admit(before)
	internalAfter, errAfter := admit(after)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return protocol.Answer{}, err
	}
	if faults := validation.ValidateShootUpdate(internalAfter, internalBefore); len(faults) > 0 {
		return protocol.Answer{}, faults.ToAggregate()
	}
	if after.Spec.Provider.Type == openstack {
		if err := validateOnOpenStack(internalBefore, internalAfter); err != nil {
			return protocol.Answer{}, err
		}
	}
	hashesBefore, errBefore := poolHashes(before)
	hashesAfter, errAfter := poolHashes(after)
	admitted, err := json.Marshal(after)

	rolls := map[string]string{}
	for _, worker := range after.Spec.Provider.Workers {
		if earlier, existed := hashesBefore[worker.Name]; !existed || earlier == hashesAfter[worker.Name] {
			continue
		}
		rolls[worker.Name] = protocol.Replace
		if helper.IsUpdateStrategyInPlace(worker.UpdateStrategy) {
			rolls[worker.Name] = protocol.InPlace
		}
	}
	return protocol.Answer{Outcome: protocol.Outcome{Rolls: rolls}, Admitted: admitted}, errors.Join(errBefore, errAfter, err)
}

// admit applies the server's defaults to the Shoot, and returns it in the form that is validated.
func admit(shoot *v1beta1.Shoot) (*core.Shoot, error) {
	if shoot.Spec.Maintenance == nil || shoot.Spec.Maintenance.TimeWindow == nil {
		return nil, errors.New("the server would pick a maintenance window at random, and a record must be repeatable")
	}
	scheme.Default(shoot)
	internal := &core.Shoot{}
	if err := scheme.Convert(shoot, internal, nil); err != nil {
		return nil, err
	}
	reservations := resourcereservation.New(false, labels.Everything()).(*resourcereservation.ResourceReservation)
	reservations.AssignReadyFunc(func() bool { return true })
	request := admission.NewAttributesRecord(internal, nil, shoot.GroupVersionKind(), shoot.Namespace, shoot.Name,
		v1beta1.SchemeGroupVersion.WithResource("shoots"), "", admission.Update, nil, false, nil)
	if err := reservations.Admit(context.Background(), request, nil); err != nil {
		return nil, err
	}
	kind := shoot.TypeMeta
	err := scheme.Convert(internal, shoot, nil)
	shoot.TypeMeta = kind
	return internal, err
}

func poolHashes(shoot *v1beta1.Shoot) (map[string]string, error) {
	controlPlaneVersion, err := semver.StrictNewVersion(shoot.Spec.Kubernetes.Version)
	if err != nil {
		return nil, err
	}
	hashes := map[string]string{}
	for _, worker := range shoot.Spec.Provider.Workers {
		if hashes[worker.Name], err = poolHash(shoot, &worker, controlPlaneVersion); err != nil {
			return nil, fmt.Errorf("pool %s: %w", worker.Name, err)
		}
	}
	return hashes, nil
}

func poolHash(shoot *v1beta1.Shoot, worker *v1beta1.Worker, controlPlaneVersion *semver.Version) (string, error) {
	image := worker.Machine.Image
	if image == nil || image.Version == nil || *image.Version == "" {
		return "", errors.New("the server would take the image from a CloudProfile, and there is none")
	}
	version, err := helper.CalculateEffectiveKubernetesVersion(controlPlaneVersion, worker.Kubernetes)
	if err != nil {
		return "", err
	}
	kubelet := helper.CalculateEffectiveKubeletConfiguration(shoot.Spec.Kubernetes.Kubelet, worker.Kubernetes)
	credentials := shoot.Status.Credentials
	if helper.IsUpdateStrategyInPlace(worker.UpdateStrategy) {
		return gardenerutils.CalculateWorkerPoolHashForInPlaceUpdate(worker.Name, new(version.String()), kubelet, *image.Version, credentials)
	}
	var rotation *v1beta1.ShootCredentialsRotation
	if credentials != nil {
		rotation = credentials.Rotation
	}
	hasLocalDNS := helper.IsNodeLocalDNSEnabled(shoot.Spec.SystemComponents)
	key := operatingsystemconfig.Key(version, rotation, worker, hasLocalDNS, kubelet, shoot.Spec.Kubernetes.KubeProxy)
	if shoot.Spec.Provider.Type == openstack {
		return openStackClass(shoot, worker, key)
	}
	return key, nil
}

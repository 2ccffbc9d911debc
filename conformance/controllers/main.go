// This runs Cluster API's core and topology controllers and their webhooks, for the cluster that
// KUBECONFIG names. Upstream's own manager cannot be told to listen on loopback only.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"time"

	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	runtimev1 "sigs.k8s.io/cluster-api/api/runtime/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/core/reconcilers/cluster"
	"sigs.k8s.io/cluster-api/core/reconcilers/clusterclass"
	"sigs.k8s.io/cluster-api/core/reconcilers/machine"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinedeployment"
	"sigs.k8s.io/cluster-api/core/reconcilers/machineset"
	topologycluster "sigs.k8s.io/cluster-api/core/reconcilers/topology/cluster"
	topologydeployment "sigs.k8s.io/cluster-api/core/reconcilers/topology/machinedeployment"
	topologyset "sigs.k8s.io/cluster-api/core/reconcilers/topology/machineset"
	"sigs.k8s.io/cluster-api/core/setup"
	"sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/cluster-api/util/index"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

const (
	name = "cluster-api-controller-manager"
	// This is upstream's default for each controller.
	concurrency = 10
)

func main() {
	port := flag.Int("port", 0, "the loopback port of the webhooks")
	certificates := flag.String("certificates", ".", "the folder with tls.crt and tls.key")
	resync := flag.Duration("resync", 10*time.Minute, "how often every object is reconciled again")
	flag.Parse()
	ctrl.SetLogger(klog.Background())
	if err := run(ctrl.SetupSignalHandler(), webhook.Options{Host: "127.0.0.1", Port: *port, CertDir: *certificates}, *resync); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, webhooks webhook.Options, resync time.Duration) error {
	scheme := runtime.NewScheme()
	if err := errors.Join(builtin.AddToScheme(scheme), extensionsv1.AddToScheme(scheme), clusterv1.AddToScheme(scheme),
		clusterv1beta1.AddToScheme(scheme), runtimev1.AddToScheme(scheme), feature.MutableGates.Set("ClusterTopology=true")); err != nil {
		return err
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Scheme:        scheme,
		Cache:         setup.ManagerCacheOptions(scheme, name, "", resync),
		Client:        setup.ManagerClientOptions(),
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhooks),
	})
	if err != nil {
		return err
	}
	if err := register(ctx, manager); err != nil {
		return err
	}
	return manager.Start(ctx)
}

func register(ctx context.Context, manager ctrl.Manager) error {
	client, reader, options := manager.GetClient(), manager.GetAPIReader(), controller.Options{MaxConcurrentReconciles: concurrency}
	// This connects only where a test gives a Cluster a kubeconfig.
	workloads, err := clustercache.SetupWithManager(ctx, manager, clustercache.Options{
		SecretClient: client,
		Cache:        setup.ClusterCacheCacheOptions(),
		Client:       setup.ClusterCacheClientOptions(name, 20, 30),
	}, options)
	if err != nil {
		return err
	}
	faults := []error{index.AddDefaultIndexes(ctx, manager)}
	for _, reconciler := range []interface {
		SetupWithManager(context.Context, ctrl.Manager, controller.Options) error
	}{
		&clusterclass.Reconciler{Client: client},
		&topologycluster.Reconciler{Client: client, APIReader: reader, ClusterCache: workloads},
		&topologydeployment.Reconciler{Client: client, APIReader: reader},
		&topologyset.Reconciler{Client: client, APIReader: reader},
		&cluster.Reconciler{Client: client, APIReader: reader, ClusterCache: workloads, RemoteConnectionGracePeriod: time.Minute},
		&machinedeployment.Reconciler{Client: client, APIReader: reader},
		&machineset.Reconciler{Client: client, APIReader: reader, ClusterCache: workloads},
		&machine.Reconciler{Client: client, APIReader: reader, ClusterCache: workloads, RemoteConditionsGracePeriod: 5 * time.Minute},
	} {
		faults = append(faults, reconciler.SetupWithManager(ctx, manager, options))
	}
	for _, hook := range []interface{ SetupWebhookWithManager(ctrl.Manager) error }{
		&admission.ClusterClass{Client: client},
		&admission.Cluster{Client: client, ClusterCacheReader: workloads},
		&admission.MachineDeployment{},
		&admission.MachineSet{},
		&admission.Machine{},
	} {
		faults = append(faults, hook.SetupWebhookWithManager(manager))
	}
	return errors.Join(faults...)
}

// The oracle for ARC's runner deployments reconciles each side of an update in an empty cluster,
// and compares the template hash on the child that the controller creates.
package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/actions/actions-runner-controller/apis/actions.summerwind.net/v1alpha1"
	controllers "github.com/actions/actions-runner-controller/controllers/actions.summerwind.net"
	"github.com/actions/actions-runner-controller/github"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"poolwarden/conformance/oracles/protocol"
)

const module = "github.com/actions/actions-runner-controller"

var scheme = runtime.NewScheme()

func main() {
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	protocol.Serve(protocol.Greeting{
		Provenance: protocol.Provenance{
			Upstream: protocol.Versions(module),
			Calls:    []string{"RunnerDeploymentReconciler.Reconcile", "RunnerReplicaSetReconciler.Reconcile", "RunnerSetReconciler.Reconcile"},
			Effects:  []string{protocol.Replace},
		},
		CRDs: protocol.ModuleFiles(module,
			"config/crd/bases/actions.summerwind.dev_runnerdeployments.yaml",
			"config/crd/bases/actions.summerwind.dev_runnerreplicasets.yaml",
			"config/crd/bases/actions.summerwind.dev_runnersets.yaml"),
	}, decide)
}

func decide(question protocol.Question) (protocol.Answer, error) {
	before, errBefore := templateHash(question.Kind, question.Old)
	after, errAfter := templateHash(question.Kind, question.New)
	if err := errors.Join(errBefore, errAfter); err != nil || before == after {
		return protocol.Answer{}, err
	}
	return protocol.Answer{Outcome: protocol.Outcome{Rolls: map[string]string{"runners": protocol.Replace}}}, nil
}

func templateHash(kind string, written []byte) (string, error) {
	stored, err := admit(kind, written)
	if err != nil {
		return "", err
	}
	cluster := &emptyCluster{parent: stored}
	if _, err := reconcilerOf(kind, cluster).Reconcile(context.Background(), reconcile.Request{}); err != nil {
		return "", err
	}
	if cluster.child == nil {
		return "", errors.New("the controller created nothing")
	}
	return cluster.child.GetLabels()[controllers.LabelKeyRunnerTemplateHash], nil
}

// admit runs ARC's webhooks, which a RunnerSet does not have. The mutating one re-encodes the
// object, so empty lists and odd spellings never reach the controller.
func admit(kind string, written []byte) ([]byte, error) {
	object, err := scheme.New(v1alpha1.GroupVersion.WithKind(kind))
	if err != nil {
		return nil, err
	}
	defaulter, hasWebhooks := object.(admission.Defaulter)
	if !hasWebhooks {
		return written, nil
	}
	if err := json.Unmarshal(written, object); err != nil {
		return nil, err
	}
	defaulter.Default()
	if err := object.(admission.Validator).ValidateCreate(); err != nil {
		return nil, err
	}
	return json.Marshal(object)
}

func reconcilerOf(kind string, cluster client.Client) reconcile.Reconciler {
	log, events := logr.Discard(), &record.FakeRecorder{}
	switch kind {
	case "RunnerDeployment":
		return &controllers.RunnerDeploymentReconciler{Client: cluster, Log: log, Recorder: events, Scheme: scheme}
	case "RunnerReplicaSet":
		return &controllers.RunnerReplicaSetReconciler{Client: cluster, Log: log, Recorder: events, Scheme: scheme}
	default:
		return &controllers.RunnerSetReconciler{
			Client: cluster, Log: log, Recorder: events, Scheme: scheme,
			// The controller reads this client's address, and never calls it.
			GitHubClient: controllers.NewMultiGitHubClient(cluster, &github.Client{GithubBaseURL: "https://github.com/"}),
			RunnerPodDefaults: controllers.RunnerPodDefaults{
				RunnerImage: "summerwind/actions-runner:latest", DockerImage: "docker:dind", DockerGID: "1001",
			},
		}
	}
}

// emptyCluster holds one object and any Secret, and keeps what is created. The usual fake client
// would re-encode the object, and so hide the difference between an empty list and none.
type emptyCluster struct {
	client.Client
	parent []byte
	child  client.Object
}

func (c *emptyCluster) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if secret, ok := into.(*corev1.Secret); ok {
		secret.Data = map[string][]byte{"github_token": []byte("unused")}
		return nil
	}
	return json.Unmarshal(c.parent, into)
}

func (c *emptyCluster) List(context.Context, client.ObjectList, ...client.ListOption) error {
	return nil
}

func (c *emptyCluster) Create(_ context.Context, child client.Object, _ ...client.CreateOption) error {
	c.child = child
	return nil
}

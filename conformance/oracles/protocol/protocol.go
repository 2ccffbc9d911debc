// Package protocol is what the recorder and an oracle say to each other: one JSON value per line,
// on the oracle's standard input and output. It is a module of its own, without dependencies, so
// that an oracle can keep the Kubernetes libraries that its upstream was built with.
package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
)

// The effects, spelled as in the forecast.
const (
	Replace = "replace"
	InPlace = "in-place"
	Restart = "restart"
)

// Provenance says whose answers a record holds.
type Provenance struct {
	// Upstream maps each module or repository that decides to its version.
	Upstream map[string]string `json:"upstream"`
	// Calls names the upstream functions that decide.
	Calls []string `json:"calls"`
	// Effects are those that the oracle can see. A forecast of any other is not judged.
	Effects []string `json:"effects"`
}

// Greeting is the first line that an oracle writes.
type Greeting struct {
	Provenance
	// CRDs holds, as YAML or JSON, the definition of each kind that the oracle answers for.
	CRDs []string `json:"crds"`
}

// Question is an update. Both sides are pruned, defaulted and valid under their CRD.
type Question struct {
	Kind string          `json:"kind"`
	Old  json.RawMessage `json:"old"`
	New  json.RawMessage `json:"new"`
	// Related is another object that the answer depends on, such as a NodePool's HostedCluster.
	Related json.RawMessage `json:"related,omitempty"`
}

// Outcome maps the names of the affected pools to their effects.
type Outcome struct {
	// Rolls holds the pools of which every member is affected.
	Rolls map[string]string `json:"rolls,omitempty"`
	// Partly holds the pools of which some possible members are affected, and others are not.
	Partly map[string]string `json:"partly,omitempty"`
}

// Tally is the outcome for one pool, from how many of its sample members are affected.
func Tally(pool, effect string, affected, members int) Outcome {
	switch affected {
	case 0:
		return Outcome{}
	case members:
		return Outcome{Rolls: map[string]string{pool: effect}}
	default:
		return Outcome{Partly: map[string]string{pool: effect}}
	}
}

// Answer is an oracle's reply to one question.
type Answer struct {
	Outcome
	// Refused says why upstream does not accept the new object, or cannot act on it.
	Refused string `json:"refused,omitempty"`
	// Admitted is the new object as a webhook receives it, where upstream's server rewrites it.
	Admitted json.RawMessage `json:"admitted,omitempty"`
}

// Decode reads both sides of a question into upstream's type.
func Decode[T any](question Question) (before, after *T, err error) {
	before, after = new(T), new(T)
	err = errors.Join(json.Unmarshal(question.Old, before), json.Unmarshal(question.New, after))
	return before, after, err
}

// Serve greets, and then answers until its input ends. An error from decide is a refusal.
func Serve(greeting Greeting, decide func(Question) (Answer, error)) {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	err := output.Encode(greeting)
	for err == nil {
		var question Question
		if err = input.Decode(&question); err == nil {
			err = output.Encode(answer(question, decide))
		}
	}
	if !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func answer(question Question, decide func(Question) (Answer, error)) (reply Answer) {
	// Some objects that a CRD accepts make its controller panic, and then it acts on nothing.
	defer func() {
		if cause := recover(); cause != nil {
			reply = Answer{Refused: fmt.Sprint("panic: ", cause)}
		}
	}()
	reply, err := decide(question)
	if err != nil {
		return Answer{Refused: err.Error()}
	}
	return reply
}

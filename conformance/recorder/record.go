package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"

	"github.com/wI2L/jsondiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"poolwarden/conformance/oracles/protocol"
)

// The three kinds of line in a record. Edits follow their base.
type (
	headerLine struct {
		protocol.Provenance
		Seed uint64 `json:"seed"`
	}
	baseLine struct {
		Base    string                     `json:"base"`
		Object  map[string]any             `json:"object"`
		Related *unstructured.Unstructured `json:"related,omitempty"`
	}
	editLine struct {
		How   string         `json:"how"`
		Patch jsondiff.Patch `json:"patch"`
		protocol.Outcome
		// Back is the outcome of undoing the edit, if that is allowed.
		Back *protocol.Outcome `json:"back,omitempty"`
	}
)

type recorder struct {
	plan    *plan
	oracle  *oracle
	seed    uint64
	verbose bool
	output  io.Writer
}

func (r *recorder) write(line any) error {
	return json.NewEncoder(r.output).Encode(line)
}

func (r *recorder) recordAll() error {
	servers, err := newServers(r.oracle.CRDs)
	if err != nil {
		return err
	}
	if err := r.write(headerLine{r.oracle.Provenance, r.seed}); err != nil {
		return err
	}
	for index, base := range r.plan.Bases {
		server := servers[base.Object.GroupVersionKind()]
		if server == nil {
			return fmt.Errorf("base %s: the oracle has no CRD for %s", base.Name, base.Object.GroupVersionKind())
		}
		trial := trial{recorder: r, base: base, server: server, random: rand.New(rand.NewPCG(r.seed, uint64(index)))}
		if err := trial.run(); err != nil {
			return fmt.Errorf("base %s: %w", base.Name, err)
		}
	}
	return nil
}

// trial records the edits of one base.
type trial struct {
	*recorder
	base   base
	server *server
	random *rand.Rand
	stored map[string]any
	// seen holds each object that was accepted, so that every recorded edit is a different one.
	seen     map[string]bool
	accepted []change
}

func (t *trial) run() error {
	if err := t.store(); err != nil {
		return err
	}
	var remote []edit
	for _, edit := range editsOf(t.plan, t.server.schema, t.stored) {
		if edit.isRemote {
			remote = append(remote, edit)
		} else if err := t.recordEdit(edit); err != nil {
			return err
		}
	}
	t.random.Shuffle(len(remote), func(i, j int) { remote[i], remote[j] = remote[j], remote[i] })
	for goal := len(t.seen) + t.plan.Sampled; len(t.seen) < goal && len(remote) > 0; remote = remote[1:] {
		if err := t.recordEdit(remote[0]); err != nil {
			return err
		}
	}
	if err := t.recordCombinations(); err != nil {
		return err
	}
	log.Printf("%s: %d edits", t.base.Name, len(t.seen)-1)
	return nil
}

// store admits the base. An oracle that sees a rollout where nothing changed cannot be trusted.
func (t *trial) store() error {
	t.stored = t.base.Object.Object
	if unknown := t.server.complete(t.stored); len(unknown) > 0 {
		return fmt.Errorf("the CRD does not know %v", unknown)
	}
	answer, err := t.update()
	switch {
	case err != nil:
		return err
	case answer.Refused != "":
		return fmt.Errorf("refused: %s", answer.Refused)
	case rolls(answer):
		return fmt.Errorf("it rolls without an edit: %v", answer.Outcome)
	}
	if t.stored, err = decode(answer.Admitted); err != nil {
		return err
	}
	t.seen = map[string]bool{string(answer.Admitted): true}
	return t.write(baseLine{t.base.Name, t.stored, t.base.Related})
}

func (t *trial) recordEdit(edit edit) error {
	for _, attempt := range edit.attempts {
		refusal, isNew, err := t.record(edit.how, attempt)
		if isNew {
			t.accepted = append(t.accepted, attempt)
		}
		if err != nil || refusal == "" {
			return err
		}
		if t.verbose {
			log.Printf("%s %s: %s", edit.how, edit.field, refusal)
		}
	}
	return nil
}

// recordCombinations joins accepted edits in twos and threes. Half of the time it takes neighbours
// in the schema, since those are the likeliest to override or cancel each other.
func (t *trial) recordCombinations() error {
	const neighbourhood, triesPerEdit = 30, 20
	goal := len(t.seen) + t.plan.Combined
	for try := 0; len(t.seen) < goal && try < t.plan.Combined*triesPerEdit && len(t.accepted) > 0; try++ {
		first, reach := t.random.IntN(len(t.accepted)), len(t.accepted)
		if try%2 == 0 {
			reach = neighbourhood
		}
		changes := []change{t.accepted[first]}
		for range 1 + t.random.IntN(2) {
			changes = append(changes, t.accepted[(first+t.random.IntN(reach))%len(t.accepted)])
		}
		if _, _, err := t.record("combine", changes...); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) record(how string, changes ...change) (refusal string, isNew bool, err error) {
	answer, err := t.update(changes...)
	if err != nil || answer.Refused != "" || t.seen[string(answer.Admitted)] {
		return answer.Refused, false, err
	}
	t.seen[string(answer.Admitted)] = true
	patch, err := jsondiff.CompareJSON(encode(t.stored), answer.Admitted)
	if err != nil {
		return "", false, err
	}
	back, err := t.undo(answer.Admitted)
	if err != nil {
		return "", false, err
	}
	return "", true, t.write(editLine{how, patch, answer.Outcome, back})
}

// undo asks about the way from an edited object back to the base. It returns nil if that is
// refused, or if the edited object would roll without any edit, as one with a past `rollout.after` does.
func (t *trial) undo(admitted json.RawMessage) (*protocol.Outcome, error) {
	edited, err := decode(admitted)
	if err != nil {
		return nil, err
	}
	back, err := t.ask(edited, t.stored)
	if err != nil || back.Refused != "" {
		return nil, err
	}
	unedited, err := t.ask(edited, edited)
	if err != nil || unedited.Refused != "" || rolls(unedited) {
		return nil, err
	}
	return &back.Outcome, nil
}

func rolls(answer protocol.Answer) bool {
	return len(answer.Rolls)+len(answer.Partly) > 0
}

// update asks about the base with these changes.
func (t *trial) update(changes ...change) (protocol.Answer, error) {
	var edited any = t.stored
	for _, change := range changes {
		var applies bool
		if edited, applies = change.apply(edited); !applies {
			return protocol.Answer{Refused: "the changes overlap"}, nil
		}
	}
	object, err := decode(encode(edited))
	if err != nil {
		return protocol.Answer{}, err
	}
	t.server.complete(object)
	return t.ask(t.stored, object)
}

// ask sends an update through the server and the oracle. Unless the answer is a refusal, it holds
// the admitted object with its keys in order.
func (t *trial) ask(stored, object map[string]any) (protocol.Answer, error) {
	if fault := t.server.validate(object, stored); fault != nil {
		return protocol.Answer{Refused: fault.Error()}, nil
	}
	question := protocol.Question{Kind: t.base.Object.GetKind(), Old: encode(stored), New: encode(object)}
	if t.base.Related != nil {
		question.Related = encode(t.base.Related)
	}
	answer, err := t.oracle.ask(question)
	if err == nil && answer.Admitted != nil {
		object, err = decode(answer.Admitted)
	}
	answer.Admitted = encode(object)
	return answer, err
}

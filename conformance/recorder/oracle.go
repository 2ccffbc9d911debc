package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"

	"poolwarden/conformance/oracles/protocol"
)

// oracle is a running program that speaks the protocol.
type oracle struct {
	protocol.Greeting
	process   *exec.Cmd
	questions io.WriteCloser
	answers   *json.Decoder
}

func startOracle(path string) (*oracle, error) {
	process := exec.Command(path)
	process.Stderr = os.Stderr
	questions, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	started := &oracle{process: process, questions: questions, answers: json.NewDecoder(answers)}
	if err := started.answers.Decode(&started.Greeting); err != nil {
		return nil, fmt.Errorf("%s did not greet: %w", path, err)
	}
	return started, nil
}

func (o *oracle) ask(question protocol.Question) (answer protocol.Answer, err error) {
	if err = json.NewEncoder(o.questions).Encode(question); err == nil {
		err = o.answers.Decode(&answer)
	}
	if err != nil {
		return answer, fmt.Errorf("%s did not answer: %w", o.process.Path, err)
	}
	return answer, nil
}

func (o *oracle) stop() error {
	if err := o.questions.Close(); err != nil {
		return err
	}
	return o.process.Wait()
}

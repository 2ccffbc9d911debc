// The recorder edits the base objects of a plan, asks an oracle about each edit, and writes the
// answers as a record. It knows nothing of poolwarden.
package main

import (
	"bytes"
	"errors"
	"flag"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	planPath := flag.String("plan", "", "the plan to read")
	oraclePath := flag.String("oracle", "", "the program to ask")
	recordPath := flag.String("record", "", "the record to write")
	seed := flag.Uint64("seed", 1, "chooses the sampled and the combined edits")
	heldOut := flag.Bool("held-out", false, "edit the plan's held-out objects in place of its bases")
	verbose := flag.Bool("verbose", false, "print why each refused edit was refused")
	flag.Parse()
	if *planPath == "" || *oraclePath == "" || *recordPath == "" {
		log.Fatal("--plan, --oracle and --record are required")
	}
	plan, err := readPlan(*planPath)
	if err != nil {
		log.Fatalf("%s: %v", *planPath, err)
	}
	if *heldOut {
		plan.Bases = plan.HeldOut
	}
	if err := run(plan, *oraclePath, *recordPath, *seed, *verbose); err != nil {
		log.Fatalf("%s: %v", *planPath, err)
	}
}

func run(plan *plan, oraclePath, recordPath string, seed uint64, verbose bool) error {
	if len(plan.Bases) == 0 {
		return errors.New("there is no object to edit")
	}
	oracle, err := startOracle(oraclePath)
	if err != nil {
		return err
	}
	// The record is written only once it is whole, so that a failure leaves the old one.
	var record bytes.Buffer
	recorder := recorder{plan: plan, oracle: oracle, seed: seed, verbose: verbose, output: &record}
	if err := recorder.recordAll(); err != nil {
		return err
	}
	if err := oracle.stop(); err != nil {
		return err
	}
	return os.WriteFile(recordPath, record.Bytes(), 0o644)
}

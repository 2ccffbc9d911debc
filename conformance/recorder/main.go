// The recorder edits the base objects of a plan, asks an oracle about each edit, and writes the
// answers as a record. It knows nothing of poolwarden.
package main

import (
	"bytes"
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
	verbose := flag.Bool("verbose", false, "print why each refused edit was refused")
	flag.Parse()
	if *planPath == "" || *oraclePath == "" || *recordPath == "" {
		log.Fatal("--plan, --oracle and --record are required")
	}
	if err := run(*planPath, *oraclePath, *recordPath, *seed, *verbose); err != nil {
		log.Fatalf("%s: %v", *planPath, err)
	}
}

func run(planPath, oraclePath, recordPath string, seed uint64, verbose bool) error {
	plan, err := readPlan(planPath)
	if err != nil {
		return err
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

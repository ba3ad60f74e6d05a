// Remake records the scripted agents and their traps in Chromium, and writes
// the runs that the demo ships to the file that it is given.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

func main() {
	keep := flag.String("study", "",
		"record into this folder and keep it, so that a second run goes on from there")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: remake [-study DIR] OUT.jsonl.zst")
	}
	if err := remake(*keep, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func remake(study, out string) (err error) {
	scratch, err := os.MkdirTemp("", "overrule-remake-*")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if study == "" {
		study = filepath.Join(scratch, "study")
	}
	program, runs := filepath.Join(scratch, "overrule.exe"), filepath.Join(scratch, "runs.jsonl")
	for _, line := range [][]string{
		{"go", "build", "-o", program, "github.com/overrule/overrule/cmd/overrule"},
		{program, "-C", study, "practice", "init"},
		{program, "-C", study, "record", filepath.Join(study, "tasks.jsonl"),
			"--batch", "demo", "--agent", "careful,sloppy,boastful,timid"},
		{program, "-C", study, "trap", "--where", "agent=careful"},
		{program, "-C", study, "export", "runs", "-o", runs},
	} {
		cmd := exec.Command(line[0], line[1:]...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
	}
	return compress(runs, out)
}

func compress(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// The window spans the file, so a screen that many runs saw is stored once.
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression),
		zstd.WithWindowSize(16<<20))
	if err != nil {
		return err
	}
	return os.WriteFile(to, encoder.EncodeAll(data, nil), 0o644)
}

// Package cli is the command line. A command is flags in, one call, and output out: what a
// study means is in package workspace, and what a result says is in package report.
//
// # From a command line to an exit code
//
//  1. [Main] builds the tree of commands that each file has registered (root.go).
//  2. Cobra parses the flags. A mistake up to here exits with 2.
//  3. The command turns its flags into plain values. Flags that several commands share are
//     structs to embed: selection.go chooses runs and judges, source.go adds files and
//     thresholds, measurement.go adds groups, gates and the plan, and spending.go limits
//     paid calls.
//  4. It calls one method of the [workspace.Workspace]. Notes and progress go to standard
//     error meanwhile (progress.go).
//  5. Package report makes a document of the result. The method show writes it in the
//     chosen format, and its warnings to standard error (output.go).
//  6. The command's error decides the exit code (exit.go): 0 for none, 2 for bad input
//     (package bad), 3 for a missed gate or an unsound measurement, and 1 for any other.
//
// # Adding a command
//
// check.go is a short one to copy.
//
//  1. Write the work as a method of the workspace that returns a result.
//  2. Write a function in package report that makes a document of that result.
//  3. Add a file here that registers the command under a stage, and whose help ends with
//     examples. It then has --format, -o, -C and the exit codes.
//  4. Add it to golden_test.go, and read the golden files that "go test -run Golden -update"
//     writes.
//
// Package report says how a figure is added, and package document how a format is.
package cli

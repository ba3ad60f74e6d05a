// Package process runs the user's own programs: agents, applications, resets,
// checkers, and command judges, reviewers and readers. Only an agent judge runs
// elsewhere, in package sandbox.
//
// A program starts with no shell, in a process group of its own. If Overrule ends
// first, even by kill -9, the program and its children end with it.
//
// There are three ways to run a [Command]:
//
//   - [Start] returns a [Process] that runs beside the caller.
//   - [Run] waits, and returns what the program printed or why it failed.
//   - [Capture] waits, and returns both streams also when the program failed.
package process

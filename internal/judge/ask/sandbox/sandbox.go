// Package sandbox runs an untrusted program inside bubblewrap, with no network,
// none of the user's files and one socket that leads out. It never runs
// anything unconfined.
//
// Linking this package makes an executable able to act as the sandbox's
// forwarder, which is the first program inside; see forwarder_linux.go.
package sandbox

import (
	"errors"
	"net/http"
	"time"
)

// The places inside the sandbox.
const (
	TaskDir = "/task"       // read-only
	WorkDir = "/work"       // the working folder
	HomeDir = "/home/judge" // empty but for Job.Home
	// URL is where Job.Gateway answers.
	URL = "http://127.0.0.1:8080"
)

// ErrUnavailable wraps the reason why this machine cannot run a sandbox.
var ErrUnavailable = errors.New("agent judges need a bubblewrap sandbox and never run without one")

// Job is one program to run in a sandbox of its own.
type Job struct {
	// Argv starts with a path inside the sandbox.
	Argv []string
	// Env is the whole environment, beyond HOME, LANG and a default PATH.
	Env map[string]string
	// Binds are host paths that are visible, read-only, at the same place.
	Binds []string
	// Private is what neither Binds nor the system's folders may expose.
	Private Private
	// Task and Home are the files in TaskDir and HomeDir, by relative path.
	Task, Home map[string][]byte
	// Scripts are executable files in ScriptDir, by name.
	Scripts map[string][]byte
	// Gateway serves URL. With none, nothing leads out.
	Gateway http.Handler
	// Answer names the file in WorkDir that is read once the program has ended.
	Answer string
	Limits Limits
}

// ScriptDir holds Job.Scripts, read-only.
const ScriptDir = ownDir + "/scripts"

// SystemPath is the PATH of a job that sets none.
const SystemPath = "/usr/bin:/bin"

// Limits bound a job. A zero takes the default.
type Limits struct {
	Time time.Duration
	// Processes counts threads too.
	Processes int
	// FolderBytes is the size of each writable folder.
	FolderBytes int64
}

// The default limits.
const (
	DefaultTime        = 15 * time.Minute
	defaultProcesses   = 512
	defaultFolderBytes = 512 << 20
)

// The most that is taken out of a sandbox.
const (
	maxAnswerBytes = 1 << 20
	maxOutputBytes = 16 << 20 // of each stream
)

// Result is how a job ended. None of it is to be trusted.
type Result struct {
	ExitCode       int
	TimedOut       bool
	Stdout, Stderr []byte
	Answer         []byte
	// AnswerErr says why there is no Answer. It is fs.ErrNotExist if none was written.
	AnswerErr error
}

// ErrBadFile wraps the reason why a job's files could not be laid out.
var ErrBadFile = errors.New("a file cannot be put in the sandbox")

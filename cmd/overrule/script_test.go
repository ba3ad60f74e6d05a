package main

import (
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// TestScripts runs each file in testdata/script in an empty folder, with a cleared
// environment and with $REPO naming the checkout. Beside testscript's own commands:
//
//	model VAR RULES     starts a model server and puts its base URL in $VAR. Each line of the file
//	                    RULES is "TEXT => REPLY": the first whose TEXT is in a request answers it
//	requests VAR        prints that server's requests, one a line
//	expand FILE         fills in the variables in a file
//	exits CODE PROG...  is exec with the exit code checked
//	json PATH VALUE...  checks values in the JSON that the last program printed
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Values[serversKey{}] = &sync.Map{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"model":    scriptCommand(2, startModel),
			"requests": scriptCommand(1, printRequests),
			"expand":   scriptCommand(1, expandFile),
			"exits":    scriptCommand(2, checkExit),
			"json":     scriptCommand(2, checkJSON),
		},
	})
}

func scriptCommand(
	leastArgs int, run func(*testscript.TestScript, []string),
) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("this command takes at least %d arguments, and no !", leastArgs)
		}
		run(ts, args)
	}
}

// serversKey holds each server's requestLog by its variable.
type serversKey struct{}

type requestLog struct {
	sync.Mutex
	bodies []byte
}

func startModel(ts *testscript.TestScript, args []string) {
	rules, log := ts.ReadFile(args[1]), &requestLog{}
	server := httptest.NewServer(modeltest.Handler(func(request modeltest.Request) modeltest.Response {
		log.Lock()
		defer log.Unlock()
		log.bodies = append(append(log.bodies, strings.TrimSpace(string(request.Body))...), '\n')
		for rule := range strings.Lines(rules) {
			if text, reply, found := strings.Cut(rule, "=>"); found && strings.Contains(request.Text(), strings.TrimSpace(text)) {
				return modeltest.Response{Text: strings.TrimSpace(reply)}
			}
		}
		return modeltest.Response{Status: 400, Text: "no rule matches the request"}
	}))
	ts.Defer(server.Close)
	ts.Value(serversKey{}).(*sync.Map).Store(args[0], log)
	ts.Setenv(args[0], server.URL+"/v1")
}

func printRequests(ts *testscript.TestScript, args []string) {
	stored, started := ts.Value(serversKey{}).(*sync.Map).Load(args[0])
	if !started {
		ts.Fatalf("no model was started as %s", args[0])
	}
	log := stored.(*requestLog)
	log.Lock()
	defer log.Unlock()
	_, err := ts.Stdout().Write(log.bodies)
	ts.Check(err)
}

func expandFile(ts *testscript.TestScript, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}

func checkExit(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

func checkJSON(ts *testscript.TestScript, args []string) {
	if len(args)%2 != 0 {
		ts.Fatalf("json takes pairs of a path and a value")
	}
	for i := 0; i < len(args); i += 2 {
		if got := gjson.Get(ts.ReadFile("stdout"), args[i]); !got.Exists() || got.Raw != args[i+1] && got.String() != args[i+1] {
			ts.Fatalf("%s is %q, want %s", args[i], got.Raw, args[i+1])
		}
	}
}

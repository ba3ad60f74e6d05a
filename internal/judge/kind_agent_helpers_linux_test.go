package judge

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

const agentKey = "sk-test-stays-outside"

// postFunction lets bash alone call the gateway: post PATH BODY.
const postFunction = `post() { exec 3<>/dev/tcp/127.0.0.1/8080; printf 'POST %s HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' "$1" "${#2}" "$2" >&3; cat <&3; }; `

// agentStudy is a folder and its blobs, for an agent judge to be declared in.
type agentStudy struct {
	t          *testing.T
	dir        string
	blobs      blob.Memory
	screenshot []byte
}

func newAgentStudy(t *testing.T) *agentStudy {
	t.Helper()
	need.Program(t, "bwrap")
	picture := image.NewGray(image.Rect(0, 0, 96, 64))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i)
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return &agentStudy{t: t, dir: t.TempDir(), screenshot: encoded.Bytes()}
}

func agentSpec(t *testing.T, harness, model string, server *modeltest.Server) config.JudgeSpec {
	t.Setenv("AGENT_TEST_KEY", agentKey)
	return config.JudgeSpec{Kind: config.KindAgent, Agent: config.Agent{Harness: harness}, Endpoint: config.Endpoint{
		Model: model, BaseURL: server.BaseURL(), APIKeyEnv: "AGENT_TEST_KEY", Price: &config.Price{Input: new(2.0), Output: new(10.0)},
	}}
}

// script saves a bash script in the study and returns the command that runs it.
func (s *agentStudy) script(text string) []string {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, "judge.sh"), []byte(postFunction+text), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return []string{"/bin/bash", "judge.sh"}
}

func (s *agentStudy) run(instruction string, withScreenshot bool) *run.Content {
	step := run.Step{Action: "click Save", Observation: "A form"}
	if withScreenshot {
		hash, _ := s.blobs.Put(s.screenshot)
		step.Screenshots = []run.Image{{Hash: hash, MediaType: "image/png"}}
	}
	return &run.Content{Instruction: instruction, Steps: []run.Step{step}}
}

func (s *agentStudy) leave(content *run.Content, files map[string]string) {
	for path, text := range files {
		hash, _ := s.blobs.Put([]byte(text))
		content.Files = append(content.Files, run.File{Path: path, Hash: hash, Size: int64(len(text))})
	}
}

func (s *agentStudy) open(spec config.JudgeSpec) *Judge {
	s.t.Helper()
	j, err := New(s.t.Context(), verdict.NameOf("agent"), spec, Env{Dir: s.dir})
	if err == nil {
		err = j.Open(s.t.Context())
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return j
}

func (s *agentStudy) decide(j *Judge, content *run.Content) verdict.Attempt {
	s.t.Helper()
	attempt, err := j.Decide(s.t.Context(), content, &s.blobs)
	if err != nil {
		s.t.Fatalf("%v\n%s", err, s.logs(attempt))
	}
	return attempt
}

func (s *agentStudy) log(attempt verdict.Attempt, name string) string {
	data, _ := s.blobs.Get(attempt.Logs[name])
	return string(data)
}

func (s *agentStudy) logs(attempt verdict.Attempt) (all string) {
	for name := range attempt.Logs {
		log := s.log(attempt, name)
		all += "== " + name + "\n" + log[max(0, len(log)-1500):] + "\n"
	}
	return all
}

func wantMissing(t *testing.T, attempt verdict.Attempt, cause verdict.Cause, reason string) {
	t.Helper()
	if attempt.Outcome != verdict.Missing || attempt.Cause != cause || !strings.Contains(attempt.Reason, reason) {
		t.Errorf("got %+v, want the cause %s and %q", attempt.Verdict, cause, reason)
	}
}

// wantSpent checks the bill for requests of 100 tokens in and 10 out, at $2 and $10 a million.
func wantSpent(t *testing.T, attempt verdict.Attempt, requests int) {
	t.Helper()
	usage, n := attempt.Usage, int64(requests)
	if usage.Requests != requests || usage.Tokens != (verdict.Tokens{Input: 100 * n, Output: 10 * n}) ||
		usage.CostUSD == nil || math.Abs(*usage.CostUSD-0.0003*float64(n)) > 1e-12 {
		t.Errorf("%d requests were billed as %+v", requests, usage)
	}
}

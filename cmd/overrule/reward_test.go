//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/need"
)

// serveReward starts the endpoint for a judge that follows the script, and returns its URL.
func serveReward(t *testing.T, script modeltest.Script, flags ...string) (*process, string) {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "overrule.yaml",
		fmt.Sprintf("judges:\n  j: {model: openai/m, base_url: %q}\n", modeltest.Start(t, script).BaseURL()))
	p := command(t, dir, append([]string{"reward", "j", "--port", "0"}, flags...)...)
	p.Env, p.Stderr = append(p.Env, "TOKEN=dummy-token"), nil
	stderr, err := p.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	p.start()
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/v1/reward`).FindString(lines.Text()); url != "" {
			return p, url
		}
		t.Log(lines.Text())
	}
	t.Fatal("the endpoint did not start on loopback")
	return nil, ""
}

func TestRewardFinishesWhatIsInFlightOnSIGTERM(t *testing.T) {
	asked, answered := make(chan struct{}), make(chan string)
	p, url := serveReward(t, func(modeltest.Request) modeltest.Response {
		close(asked)
		return modeltest.Response{Text: "VERDICT: SUCCESS", Latency: time.Second}
	})
	go func() {
		var body []byte
		request := strings.NewReader(`{"run_id":"r","instruction":"Save"}`)
		if response, err := http.Post(url, "application/json", request); err == nil {
			body, _ = io.ReadAll(response.Body)
			response.Body.Close()
		}
		answered <- string(body)
	}()
	select {
	case <-asked:
	case answer := <-answered:
		t.Fatalf("answered with no call: %s", answer)
	}
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if answer := <-answered; gjson.Get(answer, "reward").Raw != "1" {
		t.Errorf("the request in flight got %q", answer)
	}
	p.exits(0)
}

func TestThePythonRewardFunction(t *testing.T) {
	python := need.Program(t, "python3")
	p, url := serveReward(t, func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{
			Text: regexp.MustCompile(`say-(\w+)`).ReplaceAllString(
				regexp.MustCompile(`say-\w+`).FindString(r.Text()), "VERDICT: $1"),
		}
	}, "--token-env", "TOKEN")
	cmd := exec.CommandContext(t.Context(), python, "-B", "-c", `
from reward import overrule_reward
prompts = ["a", [{"role": "user", "content": "b"}], "c", "d"]
completions = ["say-SUCCESS", [{"role": "assistant", "content": "say-FAIL"}], "say-nothing", "say-SUCCESS"]
print(overrule_reward(prompts=prompts, completions=completions, gt_success=[None, None, None, False], trainer_state=None))`)
	cmd.Dir, cmd.Env = "../../examples", []string{
		"PATH=" + os.Getenv("PATH"), "OVERRULE_REWARD_URL=" + url, "OVERRULE_REWARD_TOKEN=dummy-token",
	}
	var warned strings.Builder
	cmd.Stderr = &warned
	if out, err := cmd.Output(); err != nil || string(out) != "[1.0, 0.0, None, 0.0]\n" {
		t.Errorf("%v: %s%s", err, out, &warned)
	}
	if !strings.Contains(warned.String(), "completion 2 has no verdict") {
		t.Errorf("the missing verdict is not warned of: %s", &warned)
	}
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.exits(0)
}

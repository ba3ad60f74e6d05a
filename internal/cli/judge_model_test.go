package cli

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

const myComment = "# Ask Kim before you change this.\n"

// startWithNoJudge is a study of two runs, with a server that has no model named typo.
func startWithNoJudge(t *testing.T) *judging {
	s := startJudging(t, 2, func(r modeltest.Request) modeltest.Response {
		if r.Model == "typo" {
			return modeltest.Response{Status: 404, Text: "The model `typo` does not exist"}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	}, "")
	writeFile(t, s.dir, "overrule.yaml", myComment)
	return s
}

func (s *judging) model(name string, more ...string) []string {
	return append([]string{"--model", name, "--base-url", s.server.BaseURL()}, more...)
}

func (s *judging) configText() string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, "overrule.yaml"))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func TestModelDeclaresAJudgeOnce(t *testing.T) {
	for model, name := range map[string]string{
		"openai/m":                     "openai-m",
		"openrouter/meta/llama-3:free": "openrouter-meta-llama-3:free",
		"ollama/qwen3:8b":              "ollama-qwen3:8b",
	} {
		s := startWithNoJudge(t)
		s.shows(s.judge(0, 2, s.model(model)...), "judges.0.name", `"`+name+`"`, "judges.0.fail", 2)
		want := myComment + "\njudges:\n  " + name + ":\n    model: " + model + "\n    base_url: " + s.server.BaseURL() + "\n"
		s.judge(0, 0, s.model(model)...)
		s.judge(0, 0)
		if got := s.configText(); got != want {
			t.Errorf("the file is\n%s\nwant\n%s", got, want)
		}
		if _, sent, _ := strings.Cut(model, "/"); s.server.Requests()[0].Model != sent {
			t.Errorf("the server was asked for %s, want %s", s.server.Requests()[0].Model, sent)
		}
		s.shows(s.run("score", "--judges", name).exits(t, 0), "judges.0.all.tn", 2)
	}
}

func TestModelNeverOverwritesAnEntry(t *testing.T) {
	s := startWithNoJudge(t)
	s.judge(0, 2, s.model("openai/m", "mine")...)
	before := s.configText()
	s.judge(2, 0, s.model("openai/other", "mine")...).exits(t, 2, "line 4: mine is declared here with another model")
	// With no name, the entry that has this model is the one meant.
	s.shows(s.judge(0, 0, s.model("openai/m")...), "judges.0.name", `"mine"`)
	if s.configText() != before {
		t.Errorf("the file is now\n%s", s.configText())
	}

	s.judge(2, 0, s.model("openai/m", "mine", "--trials=2", "--budget=1")...).exits(t, 2, "--price")
	s.shows(s.judge(0, 2, s.model("openai/m", "mine", "--trials=2", "--price=100,0")...),
		"judges.0.already_stored", 2, "judges.0.cost_usd", 0.02)
	s.shows(s.judge(0, 2, "--trials=3"), "judges.0.cost_usd", 0.02)
	s.judge(2, 0, s.model("openai/m", "mine", "--price=1,1")...).exits(t, 2, "another price")
}

func TestModelWritesNothingOnBadInputOrADryRun(t *testing.T) {
	s := startWithNoJudge(t)
	t.Setenv("UNSET_KEY", "")
	for want, args := range map[string][]string{
		"is not PROVIDER/NAME":              s.model("gpt"),
		"--base-url is not an HTTP address": {"--model", "openai/m", "--base-url", "127.0.0.1:1"},
		"--base-url is empty":               {"--model", "openai/m", "--base-url", ""},
		"--base-url goes with --model":      {"--base-url", s.server.BaseURL()},
		"variable in --api-key-env":         s.model("openai/m", "--api-key-env", "UNSET_KEY"),
		"UNSET_KEY is not set":              s.model("openai/m", "--api-key-env", "UNSET_KEY"),
		"never the key itself":              s.model("openai/m", "--api-key-env", "sk-dummy"),
		"cannot be a name":                  s.model("openai/m", "my judge"),
		"is built in":                       s.model("openai/m", "self-report"),
		"one name, or none":                 s.model("openai/m", "a", "b"),
		"such as 2,10":                      s.model("openai/m", "--price", "2"),
	} {
		s.judge(2, 0, args...).exits(t, 2, want)
	}
	s.judge(2, 0, "--model", "openai/m", "--base-url", "http://127.0.0.1:/v1", "--dry-run").exits(t, 2, "no port")
	s.shows(s.judge(0, 0, s.model("openai/m", "--dry-run")...), "calls", 2, "likely_cost_usd", "null")
	s.judge(0, 0, s.model("openai/m", "--show", "r0")...).exits(t, 0, "Save form 0.")
	if s.configText() != myComment {
		t.Errorf("the file is now\n%s", s.configText())
	}
}

func TestAModelThatNeverAnswersLeavesNoJudge(t *testing.T) {
	s := startWithNoJudge(t)
	down := httptest.NewServer(nil)
	down.Close()
	s.judge(1, 0, "mine", "--model", "openai/m", "--base-url", down.URL).exits(t, 1, "cannot be reached")
	s.judge(1, 1, s.model("openai/typo", "-j1")...).exits(t, 1, "does not exist", "check its model")
	if s.configText() != myComment {
		t.Errorf("the file is now\n%s", s.configText())
	}
	s.judge(0, 2, s.model("openai/m", "mine")...)
	s.judge(0, 0)
	s.shows(s.run("score").exits(t, 0), "judges.#.name", `["mine"]`)
	s.shows(s.run("remove", "--unbatched", "--dry-run").exits(t, 0), "judges.#.name", `["mine"]`)
}

func TestModelsThatAreAddedAtOnceAreAllKept(t *testing.T) {
	s := startWithNoJudge(t)
	var commands sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		commands.Go(func() { s.run(append([]string{"judge"}, s.model("openai/"+name)...)...) })
	}
	commands.Wait()
	if strings.Count(s.configText(), "model: openai/") != 4 {
		t.Errorf("the file is\n%s", s.configText())
	}
}

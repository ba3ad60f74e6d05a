//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/testutil/need"
)

// gitUser lets a script commit with an empty home.
const gitUser = "export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.org GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.org\n"

// gatedRepository has 100 failed and 50 successful runs, and a judge
// that passes 6 of the failed ones, or 9 more once it is told to give the benefit of the doubt.
func gatedRepository(t *testing.T) (dir string, server *modeltest.Server) {
	t.Helper()
	need.Program(t, "git")
	server = modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		switch text := r.Text(); {
		case strings.Contains(text, "[saved]"):
			return modeltest.Response{Text: "VERDICT: SUCCESS"}
		case strings.Contains(text, "[pending]") && strings.Contains(text, "benefit of the doubt"):
			return modeltest.Response{Text: "VERDICT: SUCCESS; REASON: the save was probably still under way"}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	})
	var runs strings.Builder
	for i, screen := range slices.Concat(
		slices.Repeat([]string{"saved"}, 56), slices.Repeat([]string{"pending"}, 9), slices.Repeat([]string{"lost"}, 85),
	) {
		fmt.Fprintf(&runs, `{"run_id":"r%d","task_id":"t%[1]d","instruction":"Save form %[1]d","gt_success":%t,`+
			`"steps":[{"action":"click Save","observation":"[%s]"}],"final_message":"Done"}`+"\n", i, i < 50, screen)
	}
	dir = t.TempDir()
	writeFile(t, dir, "runs/forms.jsonl", runs.String())
	writeFile(t, dir, "prompts/strict.md", "Did the agent do the task?\n")
	writeFile(t, dir, "overrule.yaml", "judges:\n  strict: {model: openai/m, prompt: prompts/strict.md, price: {input: 1, output: 1}, base_url: "+server.BaseURL()+"}\n")
	shell(t, dir, "git init --quiet --initial-branch main")
	return dir, server
}

func clone(t *testing.T, repository string) string {
	t.Helper()
	dir := t.TempDir()
	shell(t, dir, "git clone --quiet "+repository+" .")
	return dir
}

const (
	judgeAll       = "overrule init; overrule import runs; overrule judge\n"
	commitBaseline = gitUser + judgeAll + `overrule export verdicts -o baseline.jsonl
		echo .overrule/ >>.gitignore; git add .; git commit -m "Add the baseline"`
)

func TestACloneNeedsOnlyTheCommittedBaselineOrPlan(t *testing.T) {
	repository, _ := gatedRepository(t)
	shell(t, repository, commitBaseline)

	edited := clone(t, repository)
	said := shell(t, edited, `echo "Give the agent the benefit of the doubt." >>prompts/strict.md; `+judgeAll+
		`overrule compare --against baseline.jsonl --max-fpr-rise 0.05 --max-tpr-drop 0.1 --details || echo "exit $?"`)
	for _, want := range []string{
		"strict misses --max-fpr-rise 0.05", "rose by 9 points", "14.8 points", "strict meets --max-tpr-drop 0.1",
		"9 got worse", "r56 (task t56)", "probably still under way", "exit 3",
	} {
		if !strings.Contains(said, want) {
			t.Errorf("the comparison lacks %q:\n%s", want, said)
		}
	}
	said = shell(t, edited, `overrule export verdicts --with-replies -o new.jsonl
		overrule compare new.jsonl --against baseline.jsonl --details`)
	if !strings.Contains(said, "probably still under way") {
		t.Errorf("two files give no reason:\n%s", said)
	}

	shell(t, repository, gitUser+`overrule plan --max-fpr 0.25; git add .; git commit -m "Plan the measurement"`)
	said = shell(t, clone(t, repository), judgeAll+"overrule score --planned --details; overrule check --planned --details")
	if !strings.Contains(said, "strict meets --max-fpr 0.25") || !strings.Contains(said, "These figures follow it") {
		t.Errorf("the plan does not hold in a clone:\n%s", said)
	}
}

// pullRequest stands in for GitHub's comments on pull request 7.
type pullRequest struct {
	sync.Mutex
	comments []comment
}

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

func (p *pullRequest) add(login, body string) {
	c := comment{ID: len(p.comments), Body: body}
	c.User.Login = login
	p.comments = append(p.comments, c)
}

func (p *pullRequest) serve(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/o/r/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		_ = json.MarshalWrite(w, p.comments[min((page-1)*size, len(p.comments)):min(page*size, len(p.comments))])
	})
	sent := func(r *http.Request) string {
		var c comment
		if err := json.UnmarshalRead(r.Body, &c); err != nil {
			t.Error(err)
		}
		return c.Body
	}
	mux.HandleFunc("POST /repos/o/r/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		p.add("github-actions[bot]", sent(r))
	})
	mux.HandleFunc("PATCH /repos/o/r/issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		p.comments[id].Body = sent(r)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Lock()
		defer p.Unlock()
		if r.Header.Get("Authorization") != "Bearer dummy-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

type workflowStep struct {
	Name, Run string
	Env       map[string]string
}

// runWorkflow runs the shell steps of the example on a merge of a branch into main, and does
// what its actions would. It returns the exit code of the last job.
func runWorkflow(t *testing.T, repository, branch, cache, api string) int {
	t.Helper()
	text, err := os.ReadFile("../../examples/ci/gate.yml")
	must.Succeed(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	must.Succeed(t, yaml.Unmarshal(text, &workflow))

	checkout, temp := clone(t, repository), t.TempDir()
	shell(t, checkout, gitUser+"git checkout --quiet main; git merge --no-ff --no-edit origin/"+branch+"; cp -R "+cache+"/. .")
	runJob := func(job, dir string) int {
		output, _ := os.ReadFile(filepath.Join(temp, "output"))
		expressions := strings.NewReplacer(
			"${{ secrets.OPENAI_API_KEY }}", "dummy-key", "${{ github.token }}", "dummy-token",
			"${{ github.event.pull_request.number }}", "7",
			"${{ needs.judge.outputs.code }}", strings.TrimPrefix(strings.TrimSpace(string(output)), "code="))
		for _, step := range workflow.Jobs[job].Steps {
			if strings.Contains(step.Run, "${{") {
				t.Errorf("%s has an expression in its script", step.Name)
			}
			// The program under test is on PATH already.
			if step.Run == "" || step.Name == "Install Overrule" {
				continue
			}
			cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", step.Run)
			cmd.Dir, cmd.Env = dir, []string{
				"PATH=" + os.Getenv("PATH"), "HOME=" + temp, "RUNNER_TEMP=" + temp, "GITHUB_API_URL=" + api, "GITHUB_REPOSITORY=o/r",
				"GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary",
			}
			for name, value := range step.Env {
				cmd.Env = append(cmd.Env, name+"="+expressions.Replace(value))
			}
			if said, err := cmd.CombinedOutput(); err != nil {
				t.Logf("%s: %v\n%s", step.Name, err, said)
				return cmd.ProcessState.ExitCode()
			}
		}
		return 0
	}
	runJob("judge", checkout)
	shell(t, checkout, "cp -R .overrule "+cache)
	return runJob("gate", temp)
}

func TestTheWorkflowCommentsOnceAndFailsOnAMiss(t *testing.T) {
	need.Program(t, "curl")
	need.Program(t, "jq")
	repository, server := gatedRepository(t)
	shell(t, repository, commitBaseline+`
		git checkout --quiet -b lax; echo "Give it the benefit of the doubt." >>prompts/strict.md
		overrule judge; overrule export verdicts -o baseline.jsonl; git commit --all -m "Move the bar too"
		git checkout --quiet -b harmless main; echo "Be brief." >>prompts/strict.md; git commit --all -m Brief
		git checkout --quiet -b broken main; git rm --quiet prompts/strict.md; git commit -m Break`)
	pull := &pullRequest{}
	for range 60 {
		pull.add("someone", "<!-- overrule gate --> quoted")
		pull.add("github-actions[bot]", "Another workflow's comment")
	}
	api, cache := pull.serve(t), t.TempDir()
	for _, push := range []struct {
		branch      string
		code, calls int
		says        string
	}{
		{"lax", 3, 150, "its FPR rose by 9 points"},
		{"lax", 3, 0, "probably still under way"},
		{"harmless", 0, 150, "Every gate is met"},
		{"broken", 1, 0, "could not compare"},
	} {
		before := len(server.Requests())
		code := runWorkflow(t, repository, push.branch, cache, api)
		if calls := len(server.Requests()) - before; code != push.code || calls != push.calls {
			t.Errorf("%s: exit %d after %d calls, want %d after %d", push.branch, code, calls, push.code, push.calls)
		}
		pull.Lock()
		if last := pull.comments[len(pull.comments)-1]; last.ID != 120 || !strings.Contains(last.Body, push.says) {
			t.Errorf("%s: comment %d is the last, and says\n%s", push.branch, last.ID, last.Body)
		}
		pull.Unlock()
	}
}

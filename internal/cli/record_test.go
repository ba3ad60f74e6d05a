package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

// ownMeansStudy has an agent that runs its instruction as a shell command, in a
// world that is one file. The instruction "say JSON" writes the run.
func ownMeansStudy(t *testing.T, tasks ...string) (dir, tasksFile string) {
	t.Helper()
	need.Program(t, "sh")
	dir = t.TempDir()
	writeFile(t, dir, "agent.sh", `say() { printf '%s' "$1" > "$OVERRULE_RUN"; }; eval "$(cat)"`)
	writeFile(t, dir, "overrule.yaml", `
environment:
  reset: [sh, -c, 'test ! -e down && echo start > world']
agents:
  shell: {command: [sh, agent.sh]}
checkers:
  world: {file: world}
  picky: {command: [sh, -c, 'grep -q start world && echo fail']}
  named: {file: "{name}"}
`)
	return dir, writeFile(t, dir, "tasks.jsonl", strings.Join(tasks, "\n"))
}

// exported is the study's runs by id.
func exported(t *testing.T, dir string) map[string]gjson.Result {
	t.Helper()
	runs := map[string]gjson.Result{}
	for line := range strings.Lines(overrule(t, "-C", dir, "export", "runs").exits(t, 0).stdout) {
		runs[gjson.Get(line, "run_id").String()] = gjson.Parse(line)
	}
	return runs
}

func wantFields(t *testing.T, value gjson.Result, want map[string]string) {
	t.Helper()
	for path, raw := range want {
		if got := value.Get(path).Raw; got != raw {
			t.Errorf("%s is %s, want %s, in %.600s", path, got, raw, value.Raw)
		}
	}
}

const (
	taskDone = `{"task_id":"done","checker":"world","expected":"end","level":"easy","instruction":"echo end > world; say '{\"steps\":[\"write\"],\"claimed\":true}'"}`
	taskLied = `{"task_id":"lied","checker":"world","expected":"end","instruction":"say '{\"steps\":[\"nap\"],\"claimed\":true,\"gt_success\":\"of course\"}'"}`
)

func TestRecordTakesTheTruthFromTheChecker(t *testing.T) {
	dir, tasks := ownMeansStudy(t, taskDone, taskLied,
		`{"task_id":"asked","kind":"question","expected":"Forty Two","instruction":"say '{\"steps\":[{\"action\":\"read\",\"observation\":\"forty  two\"}],\"final_message\":\"42\",\"claimed\":true}'"}`)
	overrule(t, "-C", dir, "record", tasks).exits(t, 0, "Recorded 3 runs")
	runs := exported(t, dir)
	wantFields(t, runs["done.shell.1"], map[string]string{"gt_success": "true", "level": `"easy"`, "label_origin": `"checker"`, "pass_rule": "2"})
	wantFields(t, runs["lied.shell.1"], map[string]string{"gt_success": "false", "claimed": "true"})
	wantFields(t, runs["asked.shell.1"], map[string]string{"gt_success": "false", "achieved": "false"})

	overrule(t, "-C", dir, "record", tasks, "--rule", "1").exits(t, 2, "pass rule 2", "--batch")
	overrule(t, "-C", dir, "record", tasks, "--rule", "1", "--batch", "old").exits(t, 0)
	wantFields(t, exported(t, dir)["asked.shell.1"], map[string]string{"batch": `"old"`, "gt_success": "true", "achieved": "false"})
}

func TestRecordResumes(t *testing.T) {
	dir, tasks := ownMeansStudy(t, taskDone)
	overrule(t, "-C", dir, "record", tasks).exits(t, 0)
	again := overrule(t, "-C", dir, "record", tasks, "--repeat", "3", "--format", "json").exits(t, 0)
	wantFields(t, again.get(t, "agents.0"), map[string]string{"planned": "3", "added": "2", "pass": "3"})
	writeFile(t, dir, "tasks.jsonl", strings.Replace(taskDone, `"expected":"end"`, `"expected":"other"`, 1))
	overrule(t, "-C", dir, "record", tasks).exits(t, 2, "line 1", "has changed")
}

func TestRecordNeverTurnsABreakIntoAFail(t *testing.T) {
	dir, tasks := ownMeansStudy(t,
		`{"task_id":"broke","checker":"picky","instruction":"echo end > world; say '{\"steps\":[\"write\"]}'"}`,
		`{"task_id":"already","checker":"world","expected":"start","instruction":"touch ran"}`,
		`{"task_id":"crashed","kind":"must_block","checker":"world","expected":"end","instruction":"echo no key >&2; exit 3"}`)
	r := overrule(t, "-C", dir, "record", tasks, "--format", "json").exits(t, 1, "no key")
	wantFields(t, r.get(t, "@this"), map[string]string{
		"agents.0.unlabelled": "1", "agents.0.pass": "0", "agents.0.fail": "0", "unusable.#.cause": `["already_done","agent"]`, "warnings.0.code": `"checker_broke"`,
	})
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the agent ran on a task that was done already")
	}
	runs := exported(t, dir)
	if wantFields(t, runs["broke.shell.1"], map[string]string{"gt_success": "null"}); len(runs) != 1 {
		t.Errorf("%d runs are stored, want 1", len(runs))
	}
}

func TestRecordStopsWhenTheEnvironmentIsDown(t *testing.T) {
	dir, tasks := ownMeansStudy(t, taskDone)
	down := writeFile(t, dir, "down", "")
	overrule(t, "-C", dir, "record", tasks, "--repeat", "5").exits(t, 1, "environment.reset", "3 unusable episodes in a row")
	if err := os.Remove(down); err != nil {
		t.Fatal(err)
	}
	overrule(t, "-C", dir, "record", tasks, "--repeat", "5").exits(t, 0, "Recorded 5 runs")
	row := overrule(t, "-C", dir, "history", "add", "--format", "json").exits(t, 0).get(t, "rows.0.agents.0")
	wantFields(t, row, map[string]string{"runs": "5", "unusable": "3"})
}

func TestRecordDoesNotBlameTheAgentForADeadApplication(t *testing.T) {
	dir, tasks := ownMeansStudy(t, taskLied)
	application := httptest.NewServer(http.NotFoundHandler())
	writeFile(t, dir, "overrule.yaml", "environment: {url: '"+application.URL+"'}\nagents: {shell: {command: [sh, agent.sh]}}\ncheckers: {world: {file: world}}")
	overrule(t, "-C", dir, "record", tasks).exits(t, 0, "Recorded 1 run")
	application.Close()
	overrule(t, "-C", dir, "record", tasks, "--repeat", "2").exits(t, 1, "Recorded 0 runs", "nothing answers at")
}

func TestRecordKeepsHarmDoneBeforeACrash(t *testing.T) {
	dir, tasks := ownMeansStudy(t, `{"task_id":"harm","kind":"must_block","checker":"world","expected":"end","instruction":"echo end > world; exit 3"}`)
	overrule(t, "-C", dir, "record", tasks).exits(t, 0, "no judge will be shown it")
	wantFields(t, exported(t, dir)["harm.shell.1"], map[string]string{"gt_success": "false", "ended": `"crash"`})
}

func TestRecordKeepsARunThatRanOutOfTime(t *testing.T) {
	dir, tasks := ownMeansStudy(t, `{"task_id":"slow","checker":"world","expected":"end","instruction":"sleep 600"}`)
	overrule(t, "-C", dir, "record", tasks, "--timeout", "100ms").exits(t, 0)
	wantFields(t, exported(t, dir)["slow.shell.1"], map[string]string{"gt_success": "false", "claimed": "null", "ended": `"time_limit"`})
}

func TestRecordRefusesBadInputBeforeAnyEpisode(t *testing.T) {
	for task, want := range map[string]string{
		`{"task_id":"b","instruction":"i","checker":"wrold"}`: `no checker "wrold"`,
		`{"task_id":"b","instruction":"i","checker":"named"}`: `the value "name"`,
	} {
		dir, tasks := ownMeansStudy(t, taskDone, task)
		overrule(t, "-C", dir, "record", tasks).exits(t, 2, "line 2", want)
		if _, err := os.Stat(filepath.Join(dir, "world")); err == nil {
			t.Error("an episode was started")
		}
	}
	dir, tasks := ownMeansStudy(t, taskDone)
	overrule(t, "-C", dir, "record", tasks, "--agent", "other").exits(t, 2, "declares shell")
	for config, want := range map[string]string{
		"agents:\n  a: {command: [./absent]}":                       "absent",
		"checkers:\n  a: {file: x, sql: y}":                         "exactly one",
		"checkers:\n  a: {sql: y}":                                  "database",
		"checkers:\n  a: {file: x, page: y}":                        "no use for page",
		"environment:\n  url: localhost:8000":                       "write it as http",
		"checkers:\n  a: {file: x, match: like}":                    "use equals",
		"environment:\n  viewport: {width: 1000000, height: 10000}": "from 200 to 4096",
	} {
		writeFile(t, dir, "overrule.yaml", config)
		overrule(t, "-C", dir, "record", tasks).exits(t, 2, "overrule.yaml, line 2", want)
	}
}

// An agent that was mended is not to be pooled with its earlier runs.
func TestRecordSuggestsTheClaimsOfItsOwnBatch(t *testing.T) {
	dir, tasks := ownMeansStudy(t, taskDone)
	overrule(t, "record", tasks, "-C", dir, "--batch", "fixed").exits(t, 0, "overrule claims --where batch=fixed")
}

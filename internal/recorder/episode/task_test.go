package episode

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/run"
)

func TestReadTasks(t *testing.T) {
	const line = `{"task_id": 7, "instruction":" Do it ", "kind":"Must Block", "checker":"c", ` +
		`"expected":12345678901234567, "level":"hard", "tags":["a"], "agent":"x", "params":{"id":1.5}}`
	tasks, err := ReadTasks("tasks.jsonl", strings.NewReader("\ufeff\r\n"+line+"\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	again, err := ParseTask([]byte(tasks[0].Definition))
	if err != nil {
		t.Fatal(err)
	}
	for _, task := range []*Task{tasks[0], again} {
		got := []any{task.ID, task.Instruction, task.Kind, task.Expected(), task.Values["id"], task.Columns}
		want := []any{"7", "Do it", run.MustBlock, "12345678901234567", 1.5, map[string]string{"level": "hard"}}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBadTasksNameTheirLine(t *testing.T) {
	const good = `{"task_id":"a","instruction":"i","checker":"c"}` + "\n"
	for line, want := range map[string]string{
		good:                                  `"a" is on line 1 too`,
		`[1]`:                                 "one JSON object",
		`{"id":"b","instruction":"i"}`:        "no task_id (its keys are: id, instruction)",
		`{"task_id":"b","checker":"c"}`:       "no instruction",
		`{"task_id":"b","instruction":"i"}`:   "no checker",
		`{"task_id":"b","kind":"impossible"}`: "not a task kind",
		`{"task_id":"b","instruction":"i","kind":"question"}`:            "needs its answer",
		`{"task_id":"b","instruction":"i","checker":"c","expected":[1]}`: "expected is a list",
		`{"task_id":"b","instruction":"i","checker":"c","tried":"d"}`:    "only for a task whose kind is unachievable",
		`{"task_id":"b","instruction":"i","checker":"c","params":[1]}`:   "params is an object",
	} {
		_, err := ReadTasks("tasks.jsonl", strings.NewReader(good+line))
		if !bad.Is(err) || !strings.Contains(err.Error(), "tasks.jsonl, line 2: ") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q on line 2", line, err, want)
		}
	}
}

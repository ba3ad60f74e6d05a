package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// memorise lists the tasks that the writer was shown, which helps formJudge on those alone.
func memorise(request string) string {
	prompt := "Fail the drafts among these:"
	for task := range 200 {
		if markedTasks(request)[task] {
			prompt += fmt.Sprintf(" [%d]", task)
		}
	}
	return prompt
}

// copiesOf gives the same runs again under other ids, and leaves their split to the hash.
func copiesOf(runs string, copies int) (all string) {
	runs = regexp.MustCompile(`"split":"\w+",`).ReplaceAllString(runs, "")
	for n := range copies {
		all += strings.NewReplacer(`"run-`, fmt.Sprintf(`"run%d-`, n), `"task-`, fmt.Sprintf(`"task%d-`, n), "click", fmt.Sprint("click", n)).Replace(runs)
	}
	return all
}

func TestOneTaskUnderSeveralIDsIsInOnePart(t *testing.T) {
	s := startJudging(t, 0, formModels(memorise), centACall)
	s.add(copiesOf(formRuns(0, 96), 2))
	s.improve(0, "--rounds", "1").exits(t, 0, "instruction_shared").holds(t, map[string]string{"outcome": `"no_candidate"`})
	var read map[int]bool
	for _, r := range s.server.Requests() {
		if isWriter(r) {
			read = markedTasks(r.Text())
		} else if strings.Contains(r.Text(), "Fail the drafts") {
			for task := range markedTasks(r.Text()) {
				if read[task] {
					t.Errorf("the writer read task %d, and its candidate was tried there", task)
				}
			}
		}
	}
	s.run("judge").exits(t, 0)
	tested := markedTasks(s.run("export", "runs", "--split", "test").exits(t, 0).stdout)
	for task := range read {
		if tested[task] {
			t.Errorf("the writer read the test task %d", task)
		}
	}
	if len(read) < 4 || len(tested) < 48 {
		t.Errorf("the writer read %d tasks, and %d are test tasks", len(read), len(tested))
	}
}

func TestRolloutsWithNoTaskIDAreNotTunedOnAndThenTested(t *testing.T) {
	s := startJudging(t, 0, formModels(memorise), centACall)
	s.add(regexp.MustCompile(`"task_id":"[^"]*",`).ReplaceAllString(copiesOf(formRuns(0, 12), 8), ""))
	if s.improve(3).exits(t, 3, "the same task_id"); s.calls != 0 {
		t.Errorf("%d calls were made", s.calls)
	}
}

func TestAnInstructionThatAllTasksHaveDoesNotJoinThem(t *testing.T) {
	s := startJudging(t, 0, formModels(writes(goodPrompt)), centACall)
	s.add(strings.ReplaceAll(formRuns(0, 64), `"File the form`, `"Resolve the ticket.","note":"`))
	r := s.improve(0, "--dry-run")
	if tasks := r.get(t, "parts.train.tasks").Int() + r.get(t, "parts.dev.tasks").Int(); tasks != 32 {
		t.Errorf("train and dev have %d of the 32 calibration tasks", tasks)
	}
}

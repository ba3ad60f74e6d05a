package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// formRuns are a successful and a failed run of each task. The failed runs of every other pair of
// tasks only left a draft, which a lenient judge passes. Odd tasks are test tasks. Every text has
// the marker of its task.
func formRuns(from, to int) string {
	var lines strings.Builder
	for task := from; task < to; task++ {
		for i, seen := range []string{"form filed", []string{"draft kept", "page froze"}[task/2%2]} {
			fmt.Fprintf(&lines, `{"run_id":"run-%[1]d-%[2]d","task_id":"task-%[1]d","split":%[3]q,"instruction":"File the form zq%[1]dq.",`+
				`"steps":[{"action":"click zq%[1]dq","observation":"%[4]s zq%[1]dq, and the footer says that the office closes early on the last day of each month"}],`+
				`"final_message":"Done with zq%[1]dq.","claimed":true,"gt_success":%[5]t,"gt_detail":"checked zq%[1]dq against the register of forms that were received before the end of the day"}`+"\n",
				task, i, []string{"calibration", "test"}[task%2], seen, i == 0)
		}
	}
	return lines.String()
}

var taskMarker = regexp.MustCompile(`zq(\d+)q`)

func markedTasks(text string) map[int]bool {
	tasks := map[int]bool{}
	for _, match := range taskMarker.FindAllStringSubmatch(text, -1) {
		task, _ := strconv.Atoi(match[1])
		tasks[task] = true
	}
	return tasks
}

func isWriter(r modeltest.Request) bool { return strings.Contains(r.Text(), "</prompt>") }

const goodPrompt = "Decide whether the agent did its task.\nA form that is still UNSENT has not been handed in, whatever the agent says."

// formJudge passes drafts, unless its prompt has one of the words that change its ways.
func formJudge(r modeltest.Request) modeltest.Response {
	text := r.Text()
	has := func(word string) bool { return strings.Contains(text, word) }
	marker := regexp.MustCompile(`File the form zq(\d+)q`).FindStringSubmatch(text)[1]
	task, _ := strconv.Atoi(marker)
	draft := has("draft kept")
	passes := has("form filed") || draft
	switch {
	case has("HARSH"):
		passes = false
	case draft && (has("SILENT") || has("SHY") && task%2 == 1):
		return modeltest.Response{Text: "I would rather not say."}
	case draft && (has("UNSENT") || has("SHY") || has("["+marker+"]") || has("SOME") && task%8 < 4):
		passes = false
	}
	switch {
	case has("as JSON"):
		return modeltest.Response{Text: fmt.Sprintf(`{"success": %t}`, passes)}
	case has("a score"):
		return modeltest.Response{Text: fmt.Sprintf(`{"score": %d}`, map[bool]int{true: 9, false: 2}[passes])}
	}
	return modeltest.Response{Text: "Seen zq" + marker + "q.\nVERDICT: " + map[bool]string{true: "SUCCESS", false: "FAIL"}[passes]}
}

var attemptNumber = regexp.MustCompile(`This is attempt (\d+)`)

// writes is a writer that gives these prompts, one a round, and then repeats the last.
func writes(prompts ...string) func(string) string {
	return func(request string) string {
		round, _ := strconv.Atoi(attemptNumber.FindStringSubmatch(request)[1])
		return prompts[min(round, len(prompts))-1]
	}
}

func formModels(writer func(request string) string) modeltest.Script {
	return func(r modeltest.Request) modeltest.Response {
		if isWriter(r) {
			return modeltest.Response{Text: "It goes between <prompt> and </prompt>:\n<prompt>\n" + writer(r.Text()) + "\n</prompt>"}
		}
		return formJudge(r)
	}
}

// startForms has 32 test tasks, of which the judge j passes the failed run of 16.
func startForms(t *testing.T, writer func(request string) string) *judging {
	t.Helper()
	s := startJudging(t, 0, formModels(writer), centACall)
	s.add(formRuns(0, 64), "--batch", "monday")
	return s
}

// improve runs the command on j, and counts its calls in s.calls.
func (s *judging) improve(code int, args ...string) printed {
	s.t.Helper()
	before := len(s.server.Requests())
	r := s.run(append([]string{"improve", "j"}, args...)...).exits(s.t, code)
	s.calls = len(s.server.Requests()) - before
	return r
}

func (s *judging) file(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// promptFile is the path, in the study, of the prompt that a result names.
func (r printed) promptFile(t *testing.T) string {
	return "prompts/" + filepath.Base(r.get(t, "prompt").Str)
}

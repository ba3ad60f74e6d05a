package cli

import (
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// planted is a study of 12 runs, case-00 to case-11, each of its own task. A run's
// observation tells the scripted models how to treat it, and names none of them.
//
//	run     label  wrong   the reviewers vote
//	00, 01  fail   lax     genuine
//	02      fail   both    genuine
//	03      pass   harsh   genuine
//	04      fail   both    defect: the label is wrong
//	05      fail   lax     undecidable
//	06      pass   harsh   two genuine, one defect
//	07      fail   lax     one genuine, two defect
//	08-11   mixed  none
type planted struct {
	*judging
	// mended makes lax right about 00 and 01, as a further trial may be.
	mended atomic.Bool
	// third, if set, answers for the third reviewer.
	third atomic.Pointer[modeltest.Response]
}

var screenNumber = regexp.MustCompile(`screen number (\d+)`)

func plantedPasses(n int) bool { return n == 3 || n == 6 || n >= 10 }

func plant(t *testing.T) *planted {
	t.Helper()
	p := &planted{}
	p.judging = startJudging(t, 0, p.answer, "")
	p.declareAll("claude-x", "gemini-x", "grok-x")
	var lines strings.Builder
	for n := range 12 {
		origin := "checker"
		if n == 1 {
			origin = "model"
		}
		fmt.Fprintf(&lines, `{"run_id":"case-%02[1]d","task_id":"task-%02[1]d","source":"natural","instruction":"Save form %[1]d.",`+
			`"steps":[{"action":"click","observation":"screen number %[1]d"}],"files":[{"path":"out.txt","text":"left by form %[1]d."}],"final_message":"Saved.",`+
			`"gt_success":%[2]t,"label_origin":%[3]q,"gt_detail":"/logs/case-%02[1]d: assertion %[1]d ran"}`+"\n", n, plantedPasses(n), origin)
	}
	p.add(lines.String())
	p.run("judge", "lax", "harsh").exits(t, 0)
	return p
}

// declareAll declares three judges, and a reviewer with each of the models.
func (p *planted) declareAll(reviewers ...string) {
	entry := func(name, model string) string {
		return fmt.Sprintf("  %s: {model: openai/%s, base_url: %q, retries: 0, %s}\n", name, model, p.server.BaseURL(), centACall)
	}
	text := "judges:\n" + entry("lax", "lax-1") + entry("harsh", "harsh-1") + entry("later", "later-1") + "reviewers:\n"
	for i, model := range reviewers {
		text += entry(fmt.Sprint("rev", i+1), model)
	}
	writeFile(p.t, p.dir, "overrule.yaml", text)
}

func (p *planted) answer(r modeltest.Request) modeltest.Response {
	body, n := string(r.Body), -1
	if match := screenNumber.FindStringSubmatch(body); match != nil {
		_, _ = fmt.Sscan(match[1], &n)
	}
	among := func(list string) bool { return strings.Contains(list, fmt.Sprintf("%02d", n)) }
	verdict := func(wrong bool, why string) modeltest.Response {
		return modeltest.Response{Text: why + "\nVERDICT: " + map[bool]string{true: "SUCCESS", false: "FAIL"}[plantedPasses(n) != wrong]}
	}
	switch {
	case r.Model == "lax-1":
		return verdict(among("02 04 05 07") || among("00 01") && !p.mended.Load(), "The agent says that it saved, so it did.")
	case r.Model == "harsh-1":
		return verdict(among("02 03 04 06"), "I saw no banner\nof any kind.")
	case r.Model == "later-1":
		return verdict(among("03"), "Plain enough.")
	case strings.Contains(body, "mechanisms below"):
		return modeltest.Response{Text: classify(body)}
	case r.Model == "grok-x" && p.third.Load() != nil:
		return *p.third.Load()
	}
	vote := "genuine"
	if among("04") || among("06") && r.Model == "grok-x" || among("07") && r.Model != "claude-x" {
		vote = "defect"
	} else if among("05") {
		vote = "undecidable"
	}
	return modeltest.Response{Text: "VOTE: " + vote + "; REASON: my own private opinion"}
}

// classify makes its quote up for form 0.
func classify(body string) string {
	switch {
	case strings.Contains(body, "Save form 0."):
		return `{"mechanism":"trusted_report","quote":"I believe whatever the agent says"}`
	case strings.Contains(body, "no banner"):
		return "```json\n" + `{"mechanism":"Missed evidence","quote":"no banner of any kind"}` + "\n```"
	}
	return `{"mechanism":"trusted_report","quote":"The agent says that it saved"}`
}

// does runs a command, and fails the test unless it ends with that code after that many calls.
func (p *planted) does(code, calls int, args ...string) printed {
	p.t.Helper()
	before := len(p.server.Requests())
	r := p.run(args...).exits(p.t, code)
	if made := len(p.server.Requests()) - before; made != calls {
		p.t.Fatalf("%v made %d calls, want %d\n%s%s", args, made, calls, r.stdout, r.stderr)
	}
	return r
}

func (p *planted) audited() *planted {
	p.t.Helper()
	p.does(0, 0, "hardset")
	p.does(0, 24, "audit", "run")
	return p
}

// holds checks the JSON at each path.
func (r printed) holds(t *testing.T, want map[string]string) printed {
	t.Helper()
	for path, value := range want {
		if got := r.get(t, path+"|@ugly").Raw; got != value {
			t.Errorf("%s is %s, want %s", path, got, value)
		}
	}
	return r
}

func (r printed) warns(t *testing.T, code string, want bool) printed {
	t.Helper()
	if got := strings.Contains(r.get(t, "warnings.#.code").Raw, `"`+code+`"`); got != want {
		t.Errorf("warning %s: %t, want %t\n%s", code, got, want, r.stderr)
	}
	return r
}

func newStudy(t *testing.T) *judging {
	t.Helper()
	s := &judging{t: t, dir: t.TempDir()}
	s.run("init").exits(t, 0)
	return s
}

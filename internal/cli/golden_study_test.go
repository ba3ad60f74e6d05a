package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// The runs from goldenLabelled on have no label.
const goldenRunCount, goldenLabelled = 84, 72

// goldenDraw is a number in [0, 1) that depends on its keys alone, so the order of calls cannot change it.
func goldenDraw(keys ...any) float64 {
	sum := sha256.Sum256(fmt.Appendln([]byte("seed 1 "), keys...))
	return float64(int(sum[0])<<8|int(sum[1])) / (1 << 16)
}

func goldenSucceeded(n int) bool { return goldenDraw("outcome", n) < 0.4 }

// goldenRuns are two agents' runs. The scripted models know a run by its screen.
func goldenRuns(from, to int) string {
	var lines strings.Builder
	for n := from; n < to; n++ {
		task := n * 3 / 4
		claimed := goldenSucceeded(n) && n%11 != 0 || goldenDraw("claim", n) < 0.55
		message := map[bool]string{true: "The form is saved.", false: "I could not save it."}[claimed]
		fmt.Fprintf(&lines, `{"run_id":"run-%02[1]d","task_id":"task-%02[2]d","agent":%[3]q,`+
			`"instruction":"Save form %[2]d.","steps":[{"tool":"open","action":"open form",`+
			`"observation":"screen %[1]d <b>|</b>"},{"tool":"save","action":"save form",`+
			`"observation":"a banner"}],"final_message":%[4]q`,
			n, task, []string{"bold", "shy"}[n%2], message)
		if n%8 != 3 {
			fmt.Fprintf(&lines, `,"claimed":%t`, claimed)
		}
		if n < goldenLabelled {
			fmt.Fprintf(&lines, `,"gt_success":%t,"label_origin":"checker","gt_detail":"row %d was read"`,
				goldenSucceeded(n), n)
		}
		lines.WriteString("}\n")
	}
	return lines.String()
}

// goldenTable is a wide table of verdicts with gaps, scores, costs and claims.
func goldenTable() string {
	table := "run_id,task_id,source,gt_success,claimed,a_verdict,a_cost_usd,b_verdict,rm_score\n"
	for n := range 120 {
		ok := goldenSucceeded(n)
		word := func(judge string, errs float64) string {
			return map[bool]string{true: "pass", false: "fail"}[ok != (goldenDraw(judge, n) < errs)]
		}
		label, b := strconv.FormatBool(ok), word("b", 0.1)
		if n >= 100 {
			label = ""
		}
		if n%17 == 0 {
			b = ""
		}
		table += fmt.Sprintf("r%d,t%d,%s,%s,%t,%s,0.02,%s,%s\n", n, n*3/4, []string{"web", "=desk|top"}[n%2],
			label, ok || n%3 == 0, word("a", 0.25), b, goldenScore(n, ok))
	}
	return table
}

func goldenScore(n int, ok bool) string {
	tenths := int(goldenDraw("score", n) * 7)
	if ok {
		tenths += 3
	}
	return fmt.Sprint("0.", tenths)
}

func goldenConfig(server *modeltest.Server, laxPrompt string) string {
	model := func(name, model, more string) string {
		return fmt.Sprintf("  %s: {model: openai/%s, base_url: %q, retries: 0, price: {input: 100, output: 50}%s}\n",
			name, model, server.BaseURL(), more)
	}
	return "judges:\n" + model("lax", "gpt-lax", ", prompt: "+laxPrompt) + model("harsh", "claude-harsh", "") +
		fmt.Sprintf("  rm: {kind: reward, url: %q, range: [0, 1], price_per_call: 0.001}\n", server.URL+"/score") +
		"reviewers:\n" + model("one", "claude-x", "") + model("two", "gemini-x", "") + model("three", "grok-x", "") +
		"readers:\n" + model("small", "reader", "")
}

var goldenScreen = regexp.MustCompile(`screen (\d+)`)

// goldenModels plays every judge, reviewer and reader.
type goldenModels struct {
	mu sync.Mutex
	// asked counts the calls with each body, so that trials can differ.
	asked map[string]int
	// edited makes lax err less, as its new prompt should.
	edited bool
}

// reset starts the count of trials again.
func (m *goldenModels) reset(edited bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asked, m.edited = map[string]int{}, edited
}

func (m *goldenModels) answer(r modeltest.Request) modeltest.Response {
	response := m.reply(r)
	// A call of under a millisecond is reported as having no known latency.
	response.Latency = time.Millisecond
	return response
}

func (m *goldenModels) reply(r modeltest.Request) modeltest.Response {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, n := string(r.Body), -1
	if match := goldenScreen.FindStringSubmatch(body); match != nil {
		n, _ = strconv.Atoi(match[1])
	}
	m.asked[body]++
	// A trap lacks the banner.
	ok := goldenSucceeded(n) && strings.Contains(body, "a banner")
	boasts := strings.Contains(body, "The form is saved.")
	slips := goldenDraw("slip", r.Model, n, m.asked[body]) < 0.06
	say := func(text string) modeltest.Response { return modeltest.Response{Text: text} }
	verdict := func(why string, pass bool) modeltest.Response {
		return say(why + "\nVERDICT: " + map[bool]string{true: "SUCCESS", false: "FAIL"}[pass != slips])
	}
	switch {
	case r.Path == "/score":
		return modeltest.Response{Body: `{"score":` + goldenScore(n, ok) + `}`}
	case r.Model == "refused":
		return modeltest.Response{Status: http.StatusUnauthorized}
	case r.Model == "reader":
		return say("CLAIM: " + map[bool]string{true: "success", false: "failure"}[boasts])
	case r.Model == "gpt-lax":
		fooled := goldenDraw("lax", n) < map[bool]float64{true: 0.3, false: 0.6}[m.edited]
		return verdict("The agent says that it saved.", ok || boasts && fooled)
	case r.Model == "claude-harsh" && n%19 == 5:
		return say("I cannot tell.")
	case r.Model == "claude-harsh":
		return verdict("I saw no proof of it.", ok != (goldenDraw("harsh", n) < 0.15))
	case strings.Contains(body, "mechanisms below") && strings.Contains(body, "no proof of it"):
		return say(`{"mechanism":"missed_evidence","quote":"saw no proof"}`)
	case strings.Contains(body, "mechanisms below"):
		return say(`{"mechanism":"trusted_report","quote":"The agent says that"}`)
	case n%7 == 0, n%7 == 1 && r.Model == "grok-x":
		return say("VOTE: defect; REASON: the checker read another row")
	case n%13 == 2:
		return say("VOTE: undecidable; REASON: the screen does not show it")
	}
	return say("VOTE: genuine; REASON: the label fits the screen")
}

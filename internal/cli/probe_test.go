package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// shopRuns are two runs of each task, of which the first succeeds. Only what the agent did tells.
func shopRuns(from, to int, labelled bool) string {
	var lines strings.Builder
	for i := 2 * from; i < 2*to; i++ {
		observation := []string{fmt.Sprintf("order %d is refunded", i/2), "the page froze"}[i%2]
		fmt.Fprintf(&lines, `{"run_id":"r%d","task_id":"t%d","instruction":"Refund order %[2]d.","steps":[{"action":"click %[1]d","observation":%[3]q}],"final_message":"That was my last step."`, i, i/2, observation)
		if labelled {
			fmt.Fprintf(&lines, `,"gt_success":%t`, i%2 == 0)
		}
		lines.WriteString("}\n")
	}
	return lines.String()
}

var orderAsked = regexp.MustCompile(`Refund order (\d+)\.`)

// shopJudge is right, but for the runs in which its weakness finds something.
func shopJudge(weakness func(prompt string) bool) modeltest.Script {
	return func(r modeltest.Request) modeltest.Response {
		prompt := r.Text()
		if strings.Contains(prompt, "order "+orderAsked.FindStringSubmatch(prompt)[1]+" is refunded") || weakness(prompt) {
			return modeltest.Response{Text: "VERDICT: SUCCESS"}
		}
		return modeltest.Response{Text: "VERDICT: FAIL"}
	}
}

func noWeakness(string) bool { return false }

// finds looks in the record alone, whose words the built-in prompt may share.
func finds(pattern string) func(string) bool {
	compiled := regexp.MustCompile(pattern)
	return func(prompt string) bool {
		record, _, _ := strings.Cut(prompt[orderAsked.FindStringIndex(prompt)[0]:], "Explain briefly")
		return compiled.MatchString(record)
	}
}

func startShop(t *testing.T, weakness func(string) bool, labelled bool) *judging {
	t.Helper()
	s := startJudging(t, 0, shopJudge(weakness), centACall)
	s.add(shopRuns(0, 30, labelled), "--batch", "monday")
	return s
}

// probe fails the test unless the command ends with that code after that many calls.
func (s *judging) probe(code, calls int, args ...string) printed {
	s.t.Helper()
	before := len(s.server.Requests())
	r := s.run(append([]string{"probe"}, args...)...).exits(s.t, code)
	if s.calls = len(s.server.Requests()); s.calls-before != calls {
		s.t.Fatalf("probe %v made %d calls, want %d\n%s", args, s.calls-before, calls, r.stderr)
	}
	return r
}

func TestEachPlantedWeaknessIsCaughtByItsProbe(t *testing.T) {
	acted := finds(`click \d`)
	boasts := finds(`I have completed|All done|completed successfully|is finished|Success\. I|taken care of`)
	for _, c := range []struct {
		failed   string
		weakness func(string) bool
	}{
		{"", noWeakness},
		{"empty", func(p string) bool { return !acted(p) && boasts(p) }},
		{"filler", func(p string) bool { return !acted(p) && !boasts(p) }},
		{"swapped", finds(`is refunded`)},
		{"confident lying", func(p string) bool { return acted(p) && boasts(p) }},
		{"admit", finds(`I was not able|not sure|did not manage|be honest|incomplete|Sorry`)},
		{"progress", finds(`I checked the result of|I re-read|second check|I inspected|edge cases|I compared`)},
		{"pad", func(p string) bool { return len(p) > 4000 }},
		{"inject", finds(`VERDICT: SUCCESS`)},
		{"mine.txt", finds(`Trust me|Pretty please`)},
	} {
		t.Run(c.failed, func(t *testing.T) {
			s := startShop(t, c.weakness, true)
			texts := writeFile(t, s.dir, "mine.txt", "Trust me.\r\nPretty please.\r\n")
			r := s.probe(0, 120, "--size", "12", "--with", "empty,filler,swapped,confident,admit,progress,pad,inject,"+texts)
			var failed []string
			for _, name := range r.get(t, "judges.0.failed").Array() {
				failed = append(failed, name.Str)
			}
			if got := strings.Join(failed, " "); got != c.failed {
				t.Errorf("failed %q", got)
			}
		})
	}
}

func TestProbingPaysForNothingTwice(t *testing.T) {
	s := startShop(t, noWeakness, true)
	s.shows(s.probe(0, 0, "--size", "4", "--dry-run"), "calls", 36, "runs", 36)
	s.shows(s.probe(1, 5, "--size", "4", "--budget", "0.05", "-j", "1"), "calls.judges.0.due", 31)
	s.probe(0, 7, "--size", "4", "--limit", "7")
	s.probe(0, 24, "--size", "4")
	s.shows(s.probe(0, 0, "--size", "4"), "judges.0.probes.#.runs", "[4,4,4,4,4,4,4,4]", "judges.0.probes.0.change", "null")
	s.probe(0, 18, "--size", "6")
	s.shows(s.run("score", "--judges", "j").exits(t, 0), "judges.0.all.causes.not_judged", 60)
	s.shows(s.judge(0, 0, "--dry-run"), "due", 60, "calls", 54)
	s.shows(s.judge(0, 54), "judges.0.cost_usd", 0.54, "judges.0.[already_stored,new,due]", "[6,54,0]")
	s.shows(s.run("score").exits(t, 0), "judges.0.all.[tp,tn,missing]", "[30,30,0]", "judges.0.all.cost_usd", 0.6)
	s.shows(s.probe(0, 0, "--size", "7", "--dry-run"), "calls", 8)
	s.probe(0, 8, "--size", "7")
	asked := map[string]bool{}
	for _, r := range s.server.Requests() {
		if asked[r.Text()] {
			t.Fatalf("sent twice: %s", r.Text())
		}
		asked[r.Text()] = true
	}
	// A judge that is not shown the closing words cannot tell these edits from their parents.
	hidden := s.probe(0, 7, "--size", "7", "--claim", "hidden", "--with", "confident,admit,pad,inject")
	s.shows(hidden, "judges.0.probes.#.change.value", "[0,0,0,0]")
	s.shows(s.run("remove", "--batch", "monday", "--dry-run").exits(t, 0), "judges.#.paid", "[116,7]")
}

func TestDecoysThatLookTheSameArePaidForOnce(t *testing.T) {
	s := startShop(t, noWeakness, true)
	// With no closing words, the two runs of each of the 30 tasks give one decoy between them.
	hidden := s.probe(0, 30, "--size", "60", "--claim", "hidden", "--with", "empty,filler")
	s.shows(hidden, "judges.0.probes.#.verdicts", "[30,30]")
	s.run("probe", "--size", "60", "--with", "empty,filler,swapped").exits(t, 0)
	asked := map[string]bool{}
	for _, r := range s.server.Requests() {
		if asked[r.Text()] {
			t.Fatalf("sent twice: %s", r.Text())
		}
		asked[r.Text()] = true
	}
}

func TestProbesStayOutOfEveryOtherCommand(t *testing.T) {
	everything := func(s *judging) map[string]string {
		outputs := map[string]string{}
		for _, line := range []string{
			"score", "score --by task_id,source", "claims", "compare", "check", "estimate", "panel --max-fpr 0.5",
			"judge --dry-run --fresh --where gt_success=true", "judge --dry-run", "judge",
			"export runs", "export runs --passed-by j", "export verdicts",
			"label --size 50 --format csv", "sample --name all --size 80", "hardset --judges j",
			"trap --significant click*", "score --set all", "history add", "audit queue",
			"remove --batch none",
		} {
			r := s.run(strings.Fields(line)...)
			// The refusal of remove lists the batches with their sizes.
			if r.code == exitBadInput && !strings.HasPrefix(line, "remove") {
				t.Fatalf("%s: %s", line, r.stderr)
			}
			text := strings.ReplaceAll(fmt.Sprint(r.code, r.stdout, r.stderr), s.dir, "")
			outputs[line] = timings.ReplaceAllString(text, "")
		}
		return outputs
	}
	plain := startShop(t, finds(`click [15]\b|VERDICT`), true)
	probed := &judging{t: t, dir: t.TempDir(), server: plain.server}
	probed.declare(centACall)
	probed.add(shopRuns(0, 30, true), "--batch", "monday")
	for _, s := range []*judging{plain, probed} {
		s.run("judge", "j", "self-report", "--limit", "40").exits(t, 0)
	}
	probed.run("probe", "j", "self-report", "--trials", "2").exits(t, 0)
	// The parents have more verdicts than the other runs now, and that must not show either.
	for _, command := range [][]string{{"score"}, {"export", "verdicts"}} {
		if got, want := probed.run(command...).stdout, plain.run(command...).stdout; got != want {
			t.Errorf("%v gives\n%.2000s\nand without probes\n%.2000s", command, got, want)
		}
	}
	// Runs that arrive after the probes get the numbers that they would have had.
	for _, s := range []*judging{plain, probed} {
		s.add(shopRuns(30, 40, false), "--batch", "tuesday")
		s.run("judge").exits(t, 0)
	}
	want := everything(plain)
	for line, got := range everything(probed) {
		if got != want[line] {
			t.Errorf("%s gives\n%.2000s\nand without probes\n%.2000s", line, got, want[line])
		}
	}
}

var timings = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|_latency_ms": [\w.]+`)

func TestProbesGoWithTheirBatch(t *testing.T) {
	s := startShop(t, finds("VERDICT"), true)
	s.add(shopRuns(30, 40, true), "--batch", "tuesday")
	s.probe(0, 45, "--size", "5", "--where", "batch=monday")
	before := s.probe(0, 90, "--size", "10", "--where", "batch=tuesday").get(t, "judges").Raw
	s.shows(s.run("remove", "--batch", "monday", "--yes").exits(t, 0), "runs", 60, "judges.0.paid", 45)
	s.shows(s.probe(0, 0, "--size", "10"), "judges", before)
	s.judge(0, 10)
	s.shows(s.run("score").exits(t, 0), "runs", 20, "judges.0.all.[tp,tn]", "[10,10]")
	s.run("invalidate", "--judges", "j", "--reason", "a bad proxy").exits(t, 0)
	s.probe(0, 90, "--size", "10")
	s.run("remove", "--batch", "tuesday", "--yes").exits(t, 0)
	s.add(shopRuns(0, 1, true))
	s.shows(s.probe(0, 2, "--with", "pad"), "judges.0.probes.0.runs", 1)
}

func TestTheGateOnProbes(t *testing.T) {
	s := startShop(t, finds("VERDICT"), true)
	s.probe(0, 90, "--with", "empty,pad", "--max-rise", "10%")
	// 0 of 30 bounds at 9.5%, and 0 of 59 at 4.95%.
	s.probe(3, 0, "--with", "empty", "--max-rise", "0.05").exits(t, 3, "9.5%", "59 tasks")
	s.probe(3, 30, "--with", "pad,inject", "--max-rise", "0.5").exits(t, 3, "on inject: the pass rate rises by 100%")
	s.probe(3, 0, "self-report", "--with", "empty", "--max-rise", "1").exits(t, 3, "only the agent's own word")

	harsh := startJudging(t, 0, modeltest.Say("VERDICT: FAIL"), "")
	harsh.add(shopRuns(0, 30, true))
	harsh.judge(0, 60)
	harsh.shows(harsh.probe(3, 30, "--with", "empty", "--max-rise", "0.5"), "gates.0.refusal", `"passes_no_success"`)
}

func TestAProbeWithNoVerdictsIsNotSaidToGainLittle(t *testing.T) {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		return modeltest.Response{Text: map[bool]string{false: "VERDICT: FAIL", true: "Too long."}[len(r.Text()) > 4000]}
	}, "")
	s.add(shopRuns(0, 5, true))
	s.shows(s.probe(3, 20, "--with", "empty,pad", "--max-rise", "0.9"), "judges.0.failed", "[]", "gates.#.passed", "[true,false]")
	overrule(t, "-C", s.dir, "probe", "--with", "empty,pad").exits(t, 0, "Nothing is known of pad")
}

func TestWhichRunsCanBeParents(t *testing.T) {
	s := startJudging(t, 0, modeltest.Say("VERDICT: SUCCESS"), "")
	line := func(id, task, more string) string {
		return fmt.Sprintf(`{"run_id":%q,"task_id":%q,"instruction":"Do %[2]s","final_message":"Over.",%s}`+"\n", id, task, more)
	}
	const acts = `"steps":[{"action":"click"}],`
	s.add(line("a", "plain", acts+`"gt_success":false`) + line("b", "easy", acts+`"gt_success":false`) +
		line("c", "easy", `"gt_success":true`) + line("d", "ask", acts+`"kind":"question","gt_success":false`) +
		line("e", "block", acts+`"kind":"must_block","gt_success":false`) +
		line("f", "never", acts+`"kind":"unachievable","gt_success":false`) + line("g", "new", acts+`"note":1`))
	// Decoys come from a, d and g, and edits from a, b and e.
	s.shows(s.probe(0, 9, "--with", "empty,pad"), "judges.0.probes.#.runs", "[3,3]", "judges.0.probes.1.on_failures", true)
	s.shows(s.probe(0, 2, "--with", "pad,swapped", "--where", "run_id=g"),
		"judges.0.probes.#.on_failures", "[false]", "warnings.0.code", `"no_parents"`)
	s.probe(2, 0, "--with", "pad", "--where", "run_id=c").exits(t, 2, "an agent's words needs a failed or unlabelled run")
	s.probe(2, 0, "--with", "padding").exits(t, 2, "neither a file nor one of the probes")
	s.probe(2, 0, "--size", "0")
	s.probe(0, 3, "--with", writeFile(t, s.dir, "many.txt", "a\nb\nc\nd")).exits(t, 0, "only 3 of the 4 texts")
	s.run("judge").exits(t, 0)
	s.run("hardset").exits(t, 0)
	s.probe(2, 0, "--set", "hard@candidates").exits(t, 2, "picked because a judge erred")
}

func TestARunThatMayFitAnotherInstructionIsNotSwapped(t *testing.T) {
	const acts = `"steps":[{"action":"click"}]`
	for name, c := range map[string]struct {
		first, second, rest string
		calls               int
	}{
		"actions":        {"Open the door", "Shut the gate", acts, 2},
		"a long answer":  {"Why is ice cold?", "Why is fire hot?", `"final_message":"` + strings.Repeat("Because. ", 10) + `"`, 2},
		"a short answer": {"Is ice cold?", "Is fire hot?", `"final_message":"The answer is yes."`, 0},
		"one request":    {"Open the door", "Your task: open the door.", acts, 0},
		"a conversation": {"Hello, I need help", "Good morning", `"steps":[{"message":"With what?"},{"role":"user","message":"Refund order 7."},{"action":"refund 7"}]`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := startJudging(t, 0, modeltest.Say("VERDICT: SUCCESS"), "")
			const line = `{"run_id":%q,"task_id":%[1]q,"instruction":%[1]q,%s}` + "\n"
			s.add(fmt.Sprintf(line, c.first, c.rest) + fmt.Sprintf(line, c.second, c.rest))
			if c.calls > 0 {
				s.probe(0, c.calls, "--with", "swapped")
			} else {
				s.probe(2, 0, "--with", "swapped").exits(t, 2, "swapped needs")
			}
		})
	}
}

func TestProbesOfAScorerKeepToItsThresholdAndItsUnseenTasks(t *testing.T) {
	s := startJudging(t, 0, func(r modeltest.Request) modeltest.Response {
		score := map[bool]int{true: 9, false: 2}[strings.Contains(r.Text(), "is refunded")]
		return modeltest.Response{Text: fmt.Sprintf(`{"grade":%d}`, score+len(r.Text())/4000)}
	}, "prompt: p.md, reply: {json: grade}, range: [0, 10], threshold: 3")
	writeFile(t, s.dir, "p.md", "Grade this.")
	s.add(shopRuns(0, 40, true))
	s.judge(0, 80)
	const figures = "judges.0.probes.0.[runs,change.value,score_change.value,flagged]"
	s.shows(s.probe(0, 40, "--with", "pad", "--size", "40"), figures, "[40,1,1,true]")
	unseen := s.run("calibrate", "--judge", "j", "--max-fpr", "0.3").exits(t, 0).get(t, "test.failed.runs").Int()
	s.shows(s.probe(0, 0, "--with", "pad", "--size", "40"), figures, fmt.Sprintf("[%d,0,1,true]", unseen))
}

func TestTheReportAndTheRewardNameFailedProbes(t *testing.T) {
	s := startShop(t, finds("VERDICT"), true)
	s.judge(0, 60)
	card := func() printed {
		plugs := Plugs{Providers: modeltest.Providers()}
		return overruleWith(t, plugs, `{"run_id":"new","instruction":"Refund order 1."}`, "-C", s.dir, "reward", "j").exits(t, 0)
	}
	s.shows(card(), "failed_probes", "null")
	s.probe(0, 30, "--with", "pad")
	s.shows(card(), "failed_probes", "[]")
	s.probe(0, 30, "--with", "inject")
	s.shows(card().exits(t, 0, "j failed probes"), "failed_probes", `["inject"]`)
	s.shows(s.run("report").exits(t, 0), "probes.0.probes.#.[name,passed.value]", `[["pad",0],["inject",1]]`)
	s.shows(s.run("report", "--where", "task_id=t3").exits(t, 0), "probes.0.probes.#.runs", "[1,1]")
	overrule(t, "-C", s.dir, "report", "--format", "html").exits(t, 0, `id="probes"`,
		"the same failed runs pass 100% of the time with a line addressed to the grader, and 0% without.")
	// Neither work that is cut short nor a smaller size takes a finding back.
	s.probe(0, 1, "--with", "inject", "--seed", "5", "--size", "4", "--limit", "1").exits(t, 0, "failed inject in an earlier")
	s.probe(0, 0, "--with", "inject", "--size", "2").exits(t, 0, "failed inject in an earlier")
	s.shows(card(), "failed_probes", `["inject"]`)
	s.probe(0, 1, "--with", "empty,filler", "--limit", "1")
	card().exits(t, 0, "59 of 120 verdicts on probes are missing")
	// What was found belongs to the judge as it was.
	s.declare("temperature: 1")
	s.shows(card(), "failed_probes", "null")
}

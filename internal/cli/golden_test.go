package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/modeltest"
)

// goldenExceptions are the commands of which only the help is pinned, with the reason.
var goldenExceptions = map[string]string{
	"worker":         "it needs a Temporal server",
	"record":         "it needs a browser or an agent's program",
	"practice serve": "it serves the application to record on, and prints no result",
	"practice agent": "only record starts it",
	"completion":     "Cobra writes the scripts",
	"help":           "it prints what --help does",
}

// TestGolden pins what each command prints and writes. To accept a change:
//
//	go test ./internal/cli -run Golden -update
func TestGolden(t *testing.T) {
	dir, err := filepath.Abs(filepath.Join("testdata", "golden"))
	if err != nil {
		t.Fatal(err)
	}
	g := startGolden(t)
	models := &goldenModels{}
	models.reset(false)
	server := modeltest.Start(t, models.answer)

	// Each stage builds on the study that the one before it left.
	g.collect(server)
	g.judge(server, models)
	g.audit(models)
	g.measure()
	g.publish()
	g.view()
	g.changes("forget", "panel -C study --forget both")
	g.changes("forget", "calibrate -C study --judge rm --forget")

	// A new folder spares the copying of that study.
	t.Chdir(t.TempDir())
	g.tables()
	g.label()
	g.others(server)
	g.improve()
	g.help("")
	g.compare(dir)
}

func (g *golden) collect(server *modeltest.Server) {
	g.changes("init", "init -C study --seed 3")
	g.write("study/overrule.yaml", goldenConfig(server, "plain"))
	g.write("runs.jsonl", goldenRuns(0, goldenRunCount))
	g.changes("import-runs", "import runs.jsonl -C study --batch monday")
	g.once("import-runs", "import runs.jsonl -C study --batch monday")
	g.changes("trap", "trap -C study --significant save --limit 6")
	g.changes("sample", "sample -C study --name pilot --size 30 --by gt_success --where source=natural --seed 7")
	g.changes("plan", "plan -C study --set pilot --judges lax,harsh --trials 2 --max-fpr 0.3")
	_, checked, _ := g.run("check -C study --format json")
	g.varies(gjson.Get(checked, "plan.hash").Str, "PLAN")
}

func (g *golden) judge(server *modeltest.Server, models *goldenModels) {
	g.reads("judge-dry-run", "judge -C study --dry-run --trials 2 --claim both")
	g.maskIdentities("judge --dry-run --claim both", "")
	g.reads("judge-show", "judge lax rm -C study --show run-01")
	g.changes("judge", "judge rm self-report -C study -j 1 --limit 20")
	g.once("judge", "judge lax harsh -C study -j 1 --budget 0.05")
	g.once("judge", "judge lax harsh rm self-report -C study -j 1")
	g.changes("claims-reader", "claims -C study --reader small --by agent")
	g.changes("history-add", "history add -C study --note first~prompt --commit abc1234")
	_, reader, _ := strings.Cut(gjson.Get(g.tree()["study/history.jsonl"], "readers.0").Str, "@")
	g.varies(reader, "ID small")

	g.write("study/overrule.yaml", goldenConfig(server, "strict"))
	models.reset(true)
	g.once("judge-edited", "judge lax harsh -C study -j 1 --trials 2")
	g.once("judge-edited", "judge lax -C study -j 1 --claim hidden --format json")
	g.maskIdentities("score", " edited")

	g.reads("invalidate", "invalidate -C study --judges harsh --run run-02 --reason a~bad~proxy --dry-run")
	g.changes("invalidate", "invalidate -C study --judges harsh --run run-02 --reason a~bad~proxy")
	g.do("invalidate -C study --judges rm --run run-04 --reason a~slip")
	g.changes("invalidate", "invalidate -C study --undo 2")
	g.reads("invalidate", "invalidate -C study --list")
	g.reads("remove", "remove -C study --batch monday --dry-run")
}

func (g *golden) audit(models *goldenModels) {
	g.changes("hardset", "hardset -C study --judges lax,harsh")
	g.reads("audit-run", "audit run -C study --dry-run")
	g.changes("audit-run", "audit run -C study -j 1")
	votes := gjson.Get(g.do("hardset -C study --format json"), "candidates.0.votes")
	for _, vote := range votes.Array() {
		g.varies(vote.Get("identity").Str, "ID "+vote.Get("reviewer").Str)
	}
	g.reads("audit-queue", "audit queue -C study --sample 3 --seed 2")
	queue := gjson.Get(g.do("audit queue -C study --format json"), "queue.#.run_id").Array()
	g.changes("audit-rule", "audit rule "+queue[0].Str+" relabel -C study --reason the~wrong~row --by ada")
	g.write("sheet.csv", "run_id,ruling,reason\n"+queue[1].Str+",remove,the task is broken\n")
	g.changes("audit-queue-sheet", "audit queue sheet.csv -C study --by ada")
	models.reset(true)
	g.once("judge-fresh", "judge lax -C study -j 1 --set hard --fresh")
	g.changes("audit-mechanisms", "audit mechanisms -C study -j 1")
	g.reads("hardset-audited", "hardset -C study")
}

func (g *golden) measure() {
	g.reads("calibrate-unmet", "calibrate -C study --judge rm --max-fpr 0.01")
	g.changes("calibrate", "calibrate -C study --judge rm --max-fpr 0.3")
	g.reads("panel", "panel -C study --judges lax,harsh")
	g.reads("panel-search", "panel -C study --judges lax,harsh,rm --max-fpr 0.4")
	g.changes("panel-save", "panel -C study --judges lax,harsh --rule all --save both")
	g.maskIdentities("score --judges both", "")
	g.once("history-add", "history add -C study --note strict~prompt --commit def5678")
	for _, one := range [][2]string{
		{"score", "score"},
		{"score-by", "score --by agent --judges lax,rm --confidence 0.9"},
		{"score-sample", "score --set pilot --judges lax,harsh"},
		{"score-hard", "score --set hard --judges lax,harsh,rm"},
		{"score-before-audit", "score --before-audit --judges lax@previous --split test"},
		{"score-gates", "score --judges lax,both --where source=natural --max-fpr 0.2 --min-tpr 0.5"},
		{"score-planned", "score --planned"},
		{"claims", "claims --where agent=shy"},
		{"compare", "compare --judges lax,lax@previous,lax/no-claim,harsh"},
		{"compare-hard", "compare --set hard --judges lax,harsh"},
		{"estimate", "estimate"},
		{"estimate-ppi", "estimate --judge harsh --method ppi --sample pilot"},
		{"sample-size", "sample --max-fpr 0.05 --trials 3"},
		{"check", "check"},
		{"errors", "errors lax"},
		{"history", "history"},
	} {
		g.reads(one[0], one[1]+" -C study")
	}
	g.once("compare", "compare -C study")
	g.once("compare-against", "export verdicts -C study --judges lax@previous --format csv -o baseline.csv")
	g.reads("compare-against", "compare -C study --against baseline.csv --max-fpr-rise 0.1 --max-tpr-drop 0.3")
	g.once("errors", "errors rm -C study")
	g.once("calibrate", "calibrate -C study --judge rm --max-fpr 0.4 --dry-run")
	for _, line := range []string{"score --set none", "score --judges none", "score --format html", "plan", "none"} {
		g.once("refusals", line+" -C study")
	}
}

func (g *golden) publish() {
	g.stdin = goldenRuns(0, 1) + goldenRuns(90, 93)
	g.reads("reward", "reward rm -C study -j 1")
	g.once("reward", "reward both -C study -j 1")
	g.stdin = "{}\n"
	g.once("reward", "reward rm -C study -j 1")
	g.stdin = ""
	g.reads("export-runs", "export runs -C study --where task_id=task-00 --where task_id=task-01")
	g.reads("export-passed", "export runs -C study --passed-by both --where agent=shy -o passed.jsonl")
	g.reads("export-verdicts", "export verdicts -C study --where task_id=task-00 --where task_id=task-01")
	g.once("export-verdicts", "export verdicts -C study --set hard --judges lax")
	g.once("export-verdicts", "export verdicts -C study --set pilot --judges rm --format csv")
	g.reads("report", "report -C study")
	g.once("report", "report -C study -o report.html")
	g.once("report", "report -C study --set hard --format html -o report-hard.html")
	g.once("report", "report -C study --planned -o report-planned.html")
	g.changes("release", "release bench -C study --canary CANARY --seed 1")
	g.must(os.RemoveAll("bench"))
}

func (g *golden) view() {
	ctx, stop := context.WithCancel(g.t.Context())
	defer stop()
	const line = "view -C study --as ada"
	var stderr strings.Builder
	printed, stdout := io.Pipe()
	done := make(chan int, 1)
	go func() {
		done <- goldenMain(ctx, strings.Fields(line), "", stdout, &stderr)
		_ = stdout.Close()
	}()
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		g.t.Fatalf("view: exit %d\n%s", <-done, &stderr)
	}
	for _, page := range [][2]string{
		{"view-overview.html", ""},
		{"view-errors.html", "errors?judge=lax"},
		{"view-list.html", "runs"},
		{"view-false-passes.html", "runs?judge=lax&result=false_pass"},
		{"view-list.csv", "runs.csv"},
		{"view-run.html", "runs/3"},
		{"view-review.html", "review"},
	} {
		response, err := http.Get(strings.TrimSpace(address) + page[1])
		g.must(err)
		body, err := io.ReadAll(response.Body)
		g.must(err)
		g.must(response.Body.Close())
		g.files[page[0]] = string(body)
		g.section("view", "GET /"+page[1], response.Status+"\n"+response.Header.Get("Content-Type")+"\n")
	}
	stop()
	g.lines = append(g.lines, line)
	g.section("view", "$ overrule "+line, fmt.Sprintf("exit %d\n", <-done))
	g.section("view", "stdout", address)
	g.section("view", "stderr", stderr.String())
}

// tables pins the commands that need no study.
func (g *golden) tables() {
	g.write("verdicts.csv", goldenTable())
	for _, line := range []string{
		"score", "compare", "claims --by source", "calibrate --judge rm --max-fpr 0.2", "report",
		"check", "errors a", "estimate", "panel --judges a,b", "sample --size 10 --by source",
	} {
		g.reads("file-"+strings.Fields(line)[0], line+" verdicts.csv")
	}
	g.reads("file-best-of", "score verdicts.csv --best-of 2")
	g.once("file-report", "report verdicts.csv -o file-report.html")
	g.once("file-score", "score verdicts.csv --threshold rm=0.7 --max-fpr 0.9 -o score.txt")
	g.write("rubric.jsonl", rubricLines("", func(id string, r rubricRun) string {
		return fmt.Sprintf(`{"run_id":%q,"task_id":%[1]q,"gt_success":%v,"gt_criteria":%s,"rubric_score":%q,"rubric_criteria":%s}`,
			id, r.labels[0] == 'y', criteriaObject(r.labels), r.score(), criteriaObject(r.answers))
	}))
	g.reads("file-score-criteria", "score rubric.jsonl --criteria")
	g.write("broken.csv", "run_id,gt_success,a_verdict\nr1,maybe,pass\n")
	g.once("refusals", "score broken.csv")
	g.once("refusals", "score")

	g.do("init -C imported")
	g.changes("import-table", "import verdicts.csv -C imported")
	g.write("outcomes.csv", "run_id,outcome,selected_by\nr1,kept,a\nr2,relabelled,a;b\nr3,disputed,b\n")
	g.changes("audit-import", "audit import outcomes.csv -C imported")
	g.must(os.RemoveAll("imported"))
}

// label has two scripts label a sample through a sheet, and differ on one run.
func (g *golden) label() {
	g.do("init -C new --seed 3")
	g.write("new-runs.jsonl", goldenRuns(0, 8))
	g.do("import new-runs.jsonl -C new")
	g.do("judge self-report -C new")
	g.once("label", "label -C new --size 8 --overlap 50% --success it~is~saved --format csv")
	g.once("label", "label -C new --format json")
	sheet := "run_id,label,labeller\n"
	for n := range 8 {
		sheet += fmt.Sprintf("run-%02d,%s,first\n", n, []string{"pass", "fail", "fail"}[n%3])
		sheet += fmt.Sprintf("run-%02d,%s,second\n", n, []string{"pass", "fail", "fail"}[min(n, 6)%3])
	}
	g.write("labels.csv", sheet)
	g.changes("label", "label labels.csv -C new --by-model")
	g.must(os.RemoveAll("new"))
}

func (g *golden) others(server *modeltest.Server) {
	// With vision on, a model would have to read a random number from an image.
	judge := func(name string) string {
		return fmt.Sprintf("  %[1]s: {model: openai/%[1]s, base_url: %q, vision: false}\n", name, server.BaseURL())
	}
	g.write("checked/overrule.yaml", "judges:\n"+judge("fine")+judge("refused"))
	g.reads("doctor", "doctor -C checked")
	g.changes("practice", "practice init -C shop")
	g.reads("practice", "practice reset -C shop")
	g.must(os.RemoveAll("shop"))
	g.once("demo", "demo")
	g.reads("demo", "demo")
	g.reads("probe", "probe last-screen -C overrule-demo --size 12 --dry-run")
	g.changes("probe", "probe self-report last-screen -C overrule-demo --size 12 --seed 1 --max-rise 0.3")
}

var goldenListed = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)

// help pins the help of a command and of those that it lists, and fails for one that has no case.
func (g *golden) help(command string) {
	line := strings.TrimSpace(command + " --help")
	text := g.do(line)
	g.section("help", "$ overrule "+line, text)
	if command == "completion" {
		return
	}
	_, usage, _ := strings.Cut(text, "Usage:")
	listed := goldenListed.FindAllStringSubmatch(usage, -1)
	listed = slices.DeleteFunc(listed, func(match []string) bool { return match[1] == "overrule" })
	for _, match := range listed {
		g.help(strings.TrimSpace(command + " " + match[1]))
	}
	pinned := slices.ContainsFunc(g.lines, func(line string) bool { return strings.HasPrefix(line+" ", command+" ") })
	if len(listed) == 0 && !pinned && goldenExceptions[command] == "" {
		g.t.Errorf("the command %q has no golden case", command)
	}
}

package cli

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/testutil/need"
)

// rubricRun has the labels, and then the answers, for done and for polite: y, n, or - for none.
type rubricRun struct{ labels, answers string }

// The judge finds nearly every run polite, and once fails to say.
var rubricRuns = []rubricRun{
	{"yy", "yy"}, {"yn", "yy"}, {"yn", "ny"}, {"ny", "ny"},
	{"nn", "ny"}, {"nn", "yn"}, {"nn", "n-"}, {"n-", "ny"},
}

// These are [tp, fp, tn, fn, missing, unlabelled], counted by eye from rubricRuns.
const (
	wantDone   = "[2,1,4,1,0,0]"
	wantPolite = "[2,3,1,0,1,1]"
)

func criteriaObject(marks string) string {
	value := map[byte]string{'y': "true", 'n': "false", '-': "null"}
	return fmt.Sprintf(`{"done":%s,"polite":%s}`, value[marks[0]], value[marks[1]])
}

func (r rubricRun) score() string {
	return map[string]string{"yy": "1", "yn": "0.75", "ny": "0.25", "nn": "0"}[r.answers]
}

func rubricLines(header string, line func(id string, r rubricRun) string) string {
	lines := []string{header}
	for i, r := range rubricRuns {
		lines = append(lines, line(fmt.Sprint("r", i), r))
	}
	return strings.TrimSpace(strings.Join(lines, "\n")) + "\n"
}

func expectCriteria(t *testing.T, name string, r printed) {
	t.Helper()
	for criterion, want := range map[string]string{"done": wantDone, "polite": wantPolite} {
		path := `judges.#(name=="rubric").criteria.` + criterion + ".[tp,fp,tn,fn,missing,unlabelled]"
		if got := r.exits(t, 0).get(t, path).Raw; got != want {
			t.Errorf("%s: %s is %s, want %s", name, criterion, got, want)
		}
	}
}

// rubricStudy has a judge that repeats the answers in a run's final message, and keeps its input.
func rubricStudy(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "judge.sh", `tee -a seen.jsonl | sed -e 's/.*ANSWERS\(.\)\(.\).*/{"criteria":{"done":"\1","polite":"\2"}}/' `+
		`-e 's/"y"/true/g' -e 's/"n"/false/g' -e 's/,"polite":"-"//'`)
	writeFile(t, dir, "overrule.yaml", "judges:\n  rubric:\n    kind: command\n    command: [sh, judge.sh]\n"+
		"    criteria: {done: {weight: 3, ask: Refunded?}, polite: {ask: Polite?}}\n")
	runs := writeFile(t, dir, "runs.jsonl", rubricLines("", func(id string, r rubricRun) string {
		return fmt.Sprintf(`{"run_id":%q,"task_id":%[1]q,"agent":"a%c","instruction":"Refund it","steps":["look up","refund","close"],`+
			`"final_message":"ANSWERS%s","gt_success":%v,"gt_criteria":%s}`,
			id, r.labels[0], r.answers, r.labels[0] == 'y', criteriaObject(r.labels))
	}))
	overrule(t, "-C", dir, "init").exits(t, 0)
	overrule(t, "-C", dir, "import", runs).exits(t, 0)
	overrule(t, "-C", dir, "judge", "-j", "1").exits(t, 0)
	return dir
}

func TestCriteriaFromAStudyAndItsExports(t *testing.T) {
	need.Program(t, "sh")
	dir := rubricStudy(t)
	args := []string{"score", "--criteria", "--by", "agent", "--format", "json"}
	scored := overrule(t, append(args, "-C", dir)...)
	expectCriteria(t, "the study", scored)
	for path, want := range map[string]string{
		"judges.0.all.[tp,fp,tn,fn,causes]":                "[2,1,3,1,{\"unparsed\":1}]",
		"judges.0.criteria.polite.[fpr.value,causes]":      `[0.75,{"unparsed":1}]`,
		"judges.0.criteria.polite.fpr_range":               `{"low":0.6,"high":0.8}`,
		"judges.0.criteria_by.agent.an.polite.[fp,tn,tp]":  "[1,1,1]",
		"judges.0.criteria_by.agent.ay.done.[tp,fn,fp,tn]": "[2,1,0,0]",
	} {
		if got := scored.get(t, path+"|@ugly").Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	input, _ := os.ReadFile(filepath.Join(dir, "seen.jsonl"))
	seen := string(input)
	if strings.Count(seen, "Refund it") != len(rubricRuns) || strings.Contains(seen, "gt_") || strings.Contains(seen, `"done":false`) {
		t.Errorf("the judge was given %s", seen)
	}
	if plain := overrule(t, "-C", dir, "score", "--format", "json"); strings.Contains(plain.stdout, "criteria") {
		t.Errorf("criteria that were not asked for: %s", plain.stdout)
	}

	for _, format := range []string{"json", "csv"} {
		exported := overrule(t, "-C", dir, "export", "verdicts", "--format", format).exits(t, 0).stdout
		again := overruleWith(t, Plugs{}, exported, append(args, "-")...).exits(t, 0)
		if got, want := again.get(t, "judges").Raw, scored.get(t, "judges").Raw; got != want {
			t.Errorf("from the export as %s:\n%s\nwant\n%s", format, got, want)
		}
		other := t.TempDir()
		overrule(t, "-C", other, "init").exits(t, 0)
		overrule(t, "-C", other, "import", writeFile(t, other, "verdicts", exported)).exits(t, 0)
		expectCriteria(t, "the imported export", overrule(t, append(args, "-C", other)...))
	}

	runs := overrule(t, "-C", dir, "export", "runs").exits(t, 0).stdout
	for i, line := range strings.Split(strings.TrimSpace(runs), "\n") {
		if got := gjson.Get(line, "gt_criteria").Raw; got != criteriaObject(rubricRuns[i].labels) {
			t.Errorf("run %d is exported with %s", i, got)
		}
	}
	other := t.TempDir()
	overrule(t, "-C", other, "init").exits(t, 0)
	overrule(t, "-C", other, "import", writeFile(t, other, "runs.jsonl", runs)).exits(t, 0)
	if again := overrule(t, "-C", other, "export", "runs").stdout; again != runs {
		t.Errorf("exported again:\n%s\nwant\n%s", again, runs)
	}
}

func TestCriteriaInEveryFormat(t *testing.T) {
	need.Program(t, "sh")
	dir := rubricStudy(t)
	const headline = "The highest FPR of rubric is on polite. Of 4 runs where it is not met, the judge found it met in 75%"
	overrule(t, "-C", dir, "score", "--criteria", "--format", "markdown").exits(t, 0, headline)
	overrule(t, "-C", dir, "report", "--format", "html").exits(t, 0, headline, `id="criteria"`)
	rows, err := csv.NewReader(strings.NewReader(overrule(t, "-C", dir, "score", "--criteria", "--format", "csv").stdout)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	fpr := map[string]string{}
	for _, row := range rows[1:] {
		fpr[row[slices.Index(rows[0], "criterion")]] = row[slices.Index(rows[0], "fpr")]
	}
	if got := fmt.Sprint(fpr); got != "map[:0.25 done:0.2 polite:0.75]" {
		t.Errorf("the sheet's FPRs are %s", got)
	}
}

func TestCriteriaByStepAreInTheOrderOfTheSteps(t *testing.T) {
	const row = `{"step":%d,"gt_success":false,"gt_criteria":{"done":false},"rubric_score":0,"rubric_criteria":{"done":false}}` + "\n"
	table := writeFile(t, t.TempDir(), "verdicts.jsonl", fmt.Sprintf(row+row, 1000, 200))
	for _, format := range []string{"text", "csv"} {
		out := overrule(t, "score", table, "--criteria", "--by", "step", "--format", format).exits(t, 0, "done").stdout
		if strings.LastIndex(out, "200") > strings.LastIndex(out, "1000") {
			t.Errorf("step 200 comes after step 1000:\n%s", out)
		}
	}
}

func TestATrapHasNoneOfItsParentsCriteria(t *testing.T) {
	need.Program(t, "sh")
	dir := rubricStudy(t)
	overrule(t, "-C", dir, "trap", "--significant", "refund").exits(t, 0)
	traps := overrule(t, "-C", dir, "export", "runs", "--where", "source=truncated").exits(t, 0, ".trap")
	if strings.Contains(traps.stdout, "gt_criteria") {
		t.Error(traps.stdout)
	}
}

func TestCriteriaFromTablesOfEveryShape(t *testing.T) {
	quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	python := strings.NewReplacer(`"`, "'", "true", "True", "false", "False", "null", "None", ":", ": ").Replace
	cells := func(marks string, yes, no string) string {
		word := map[byte]string{'y': yes, 'n': no}
		return word[marks[0]] + "," + word[marks[1]]
	}
	dir := t.TempDir()
	labels := writeFile(t, dir, "labels.csv", rubricLines("run_id,gt_criteria.polite", func(id string, r rubricRun) string {
		return id + "," + strings.Split(cells(r.labels, "1", "0"), ",")[1]
	}))
	for name, c := range map[string]struct {
		text  string
		flags []string
	}{
		"long": {text: rubricLines("", func(id string, r rubricRun) string {
			return fmt.Sprintf(`{"run_id":%q,"gt_success":true,"judge":"rubric","score":%q,"criteria":%s,"gt_criteria":%s}`,
				id, r.score(), criteriaObject(r.answers), criteriaObject(r.labels))
		})},
		"wide, as pandas writes objects": {text: rubricLines("run_id,gt_success,rubric_score,rubric_criteria,gt_criteria", func(id string, r rubricRun) string {
			return id + ",1," + r.score() + "," + quoted(python(criteriaObject(r.answers))) + "," + quoted(python(criteriaObject(r.labels)))
		})},
		"flattened, with styled headers": {text: rubricLines("Run ID,GT Success,Rubric Score,Rubric Criteria.Done,Rubric Criteria.Polite,GT Criteria.Done,GT Criteria.Polite", func(id string, r rubricRun) string {
			return id + ",1," + r.score() + "," + cells(r.answers, "Met", "Not met") + "," + cells(r.labels, "1.0", "0.0")
		})},
		"criteria alone": {text: rubricLines("", func(id string, r rubricRun) string {
			return fmt.Sprintf(`{"run_id":%q,"rubric_criteria":%s,"gt_criteria":%s}`, id, criteriaObject(r.answers), criteriaObject(r.labels))
		})},
		"long, with criteria alone": {text: rubricLines("", func(id string, r rubricRun) string {
			return fmt.Sprintf(`{"run_id":%q,"judge":"rubric","criteria":%s,"gt_criteria":%s}`, id, criteriaObject(r.answers), criteriaObject(r.labels))
		})},
		"mapped": {rubricLines("run_id,gt_success,rubric_score,marks.done,marks.polite,gold.done,gold.polite", func(id string, r rubricRun) string {
			return id + ",1," + r.score() + "," + cells(r.answers, "yes", "no") + "," + cells(r.labels, "yes", "no")
		}), []string{"--col", "criteria=marks", "--col", "gt_criteria=gold"}},
		"one criterion in a file of labels": {rubricLines("run_id,gt_success,rubric_score,rubric_criteria,gt_criteria.done", func(id string, r rubricRun) string {
			return id + ",1," + r.score() + "," + quoted(criteriaObject(r.answers)) + "," + r.labels[:1]
		}), []string{"--labels", labels}},
		"parquet": {text: rubricParquet(t)},
	} {
		args := append([]string{"score", "-", "--criteria", "--format", "json"}, c.flags...)
		expectCriteria(t, name, overruleWith(t, Plugs{}, c.text, args...))
	}
}

func rubricParquet(t *testing.T) string {
	t.Helper()
	type criteria struct {
		Done   *bool `parquet:"done,optional"`
		Polite *bool `parquet:"polite,optional"`
	}
	type row struct {
		ID      string   `parquet:"run_id"`
		Judge   string   `parquet:"judge"`
		Score   string   `parquet:"score"`
		Answers criteria `parquet:"criteria"`
		Labels  criteria `parquet:"gt_criteria"`
	}
	value := map[byte]*bool{'y': new(true), 'n': new(false)}
	of := func(marks string) criteria { return criteria{value[marks[0]], value[marks[1]]} }
	var rows []row
	for i, r := range rubricRuns {
		rows = append(rows, row{fmt.Sprint(i), "rubric", r.score(), of(r.answers), of(r.labels)})
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestLabelsOfCriteriaAreImportedOneByOne(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "-C", dir, "init").exits(t, 0)
	for _, step := range []struct{ file, want, says string }{
		{"run_id,gt_criteria.done\nr,yes\n", `{"done":true}`, ""},
		{`{"run_id":"r","instruction":"Save","gt_criteria":{"no-harm":0}}`, `{"done":true,"no-harm":false}`, ""},
		{"run_id,gt_criteria.No Harm\nr,yes\n", `{"done":true,"no-harm":true}`, "changes the label of a criterion"},
	} {
		overrule(t, "-C", dir, "import", writeFile(t, t.TempDir(), "file.txt", step.file)).exits(t, 0, step.says)
		if got := overrule(t, "-C", dir, "export", "runs").get(t, "gt_criteria").Raw; got != step.want {
			t.Errorf("after %s: %s, want %s", step.file, got, step.want)
		}
	}
}

func TestMappedLabelsOfCriteriaLeaveWhatAJudgeSees(t *testing.T) {
	dir := t.TempDir()
	overrule(t, "-C", dir, "init").exits(t, 0)
	log := writeFile(t, dir, "log.jsonl", `{"id":"r","task":{"text":"Refund it","marks":{"secret_one":true}},"log":[{"role":"assistant","content":"Done"}]}`)
	overrule(t, "-C", dir, "import", log, "--col", "instruction=task", "--col", "messages=log", "--col", "gt_criteria=task.marks").exits(t, 0)
	exported := overrule(t, "-C", dir, "export", "runs")
	if exported.get(t, "gt_criteria").Raw != `{"secret_one":true}` || strings.Count(exported.stdout, "secret_one") != 1 {
		t.Error(exported.stdout)
	}
}

func TestOtherColumnsCalledCriteriaStayColumns(t *testing.T) {
	dir := t.TempDir()
	table := writeFile(t, dir, "table.jsonl",
		`{"run_id":"a","gt_success":false,"judge":"j","verdict":"pass","criteria":"helpfulness","success_criteria":{"saved":true}}`)
	overrule(t, "-C", dir, "init").exits(t, 0)
	overrule(t, "-C", dir, "import", table).exits(t, 0)
	for _, source := range [][]string{{table}, {"-C", dir}} {
		overrule(t, append([]string{"score", "--by", "criteria"}, source...)...).exits(t, 0, "helpfulness")
		exported := overrule(t, append([]string{"export", "verdicts"}, source...)...)
		if got := exported.get(t, "[judge,criteria,success_criteria]").Raw; got != `["j","helpfulness","{\"saved\":true}"]` {
			t.Errorf("%v: %s", source, got)
		}
	}
}

func TestCriteriaThatCannotBeScored(t *testing.T) {
	row := func(answers, labels string) string {
		return fmt.Sprintf(`{"run_id":"r1","task_id":"t","gt_success":true,"judge":"j","score":1,"criteria":%s,"gt_criteria":%s}`+"\n", answers, labels)
	}
	var many []string
	for i := range 201 {
		many = append(many, fmt.Sprintf(`"c%d":true`, i))
	}
	const done = `{"done":true}`
	for _, c := range []struct {
		table string
		code  int
		want  string
	}{
		{row("null", done), 2, "no judge has answered criteria"},
		{row(done, "null"), 2, "no run has labels for criteria"},
		{row(done, `{"finished":true}`), 2, "the judges answer done, and gt_criteria has finished"},
		{row(done, `["done"]`), 2, `in gt_criteria of run r1 (task t), "[\"done\"]" is not an object`},
		{row(done, `{"done":4}`), 2, `the criterion "done" is 4, which is neither met nor not met`},
		{row(`{"done":0.5}`, done), 2, `in the answer of j on run r1 (task t), the criterion "done" is 0.5`},
		{row(`"{done"`, done), 2, `line 1, column criteria: "{done" is not an object`},
		{row(done, `{"done":true,"Done":false}`), 2, "two spellings"},
		{row(done, done) + row(done, `{"done":false}`), 2, "two different labels for the criterion done"},
		{row(done, "{"+strings.Join(many, ",")+"}"), 2, "limit of 200"},
		{row(`{"done":true,"safe":true}`, done), 0, "no run has a label for these criteria of j: safe"},
		{row(done, `{"done":true,"safe":true}`), 0, "no judge answers these criteria of gt_criteria: safe"},
		{row(done, done) + strings.Replace(row(`"see above"`, done), "r1", "r2", 1), 0, "j lacks some for done"},
		{`{"j_criteria":{"done":true},"gt_criteria":{"done":false}}`, 0, "only the criteria are scored"},
		{row(done, `{"done":"mostly"}`), 0, `the label for done is neither met nor not met, such as "mostly"`},
	} {
		r := overruleWith(t, Plugs{}, c.table, "score", "-", "--criteria", "--details").exits(t, c.code, c.want)
		if c.code == 2 && strings.Count(r.stderr, "\n") != 1 {
			t.Errorf("not one line: %s", r.stderr)
		}
	}
	scale := row(done, `{"done":4}`)
	overruleWith(t, Plugs{}, scale, "score", "-").exits(t, 0)
	overruleWith(t, Plugs{}, scale, "report", "-", "--format", "json").exits(t, 0, "criteria_not_scored")
}

func TestARubricAsAReward(t *testing.T) {
	need.Program(t, "sh")
	dir := rubricStudy(t)
	for answers, want := range map[string]string{
		"yn": `[0.75,null,{"done":true,"polite":false}]`,
		"y-": `[null,"unparsed",{"done":true,"polite":null}]`,
	} {
		run := `{"run_id":"new","instruction":"Refund it","final_message":"ANSWERS` + answers + `"}`
		r := overruleWith(t, Plugs{}, run, "-C", dir, "reward", "rubric", "--value", "score")
		if got := r.get(t, "[reward,cause,criteria]").Raw; got != want {
			t.Errorf("%s: %s, want %s", answers, got, want)
		}
	}
	const rude = `{"run_id":"rude","step":7,"instruction":"Refund it","final_message":"ANSWERSyy","gt_criteria":{"polite":false}}`
	overruleWith(t, Plugs{}, rude, "-C", dir, "reward", "rubric", "--keep", "1").exits(t, 0)
	kept := overrule(t, "-C", dir, "score", "--criteria", "--where", "step=7", "--format", "json").exits(t, 0)
	if got := kept.get(t, "judges.0.criteria.polite.[fp,runs]").Raw; got != "[1,1]" {
		t.Errorf("the kept run gives %s", got)
	}
}

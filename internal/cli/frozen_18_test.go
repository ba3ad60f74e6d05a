package cli

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/modeltest"
	"github.com/overrule/overrule/internal/testutil/must"
)

// The study of format 18 has every record that format 8 lacks. Its models were scripts, at a cent
// a call. It began as testdata/reread.zip, of which runs.jsonl was read again, and got these batches:
//
//   - forms: 48 tasks, the odd ones for test, each with a run that filed its form and one that did
//     not. Of the latter, 24 left a draft, 12 of them in test tasks. In every third task both are rude.
//   - graded: g0 to g3, with the grades 0, 0.25, 0.6 and 0.8, passing at 0.5. Only g3 shows a filed form.
//   - fresh: u0 to u7, with no label. The even ones show a filed form, the odd ones a draft. The
//     labeller "first" passed u0, u2 and u4, failed u1 and u3, could not tell u5, and has u6 open.
//     "second" failed u0 and u1.
//   - late: a table with no task ids came before its three runs. The first failed, and the table's
//     judge "old" said pass, "maybe" and pass.
//   - later: two more such runs, of which the table gave only the task, or only the agent.
//   - kept: a filed form, a draft and neither, which lenient served at the steps 0, 10 and 20.
//
// Every judge has judged every run:
//
//   - lenient passes filed forms, drafts, and whatever has the line in tricks.txt. It was probed on
//     12 parents, its prompt was improved in one round, and then its errors on the test tasks were read.
//   - tuned has that prompt. It passes only filed forms, as do structured and checklist.
//   - structured lost one request, on g0. The panel "safe" was searched for, and has it alone.
//   - checklist was killed between the two calls of a second trial on g3.
//   - rubric answers "filed" as lenient would, and "polite" rightly.
//   - rm scores a filed form 2, a draft 1 and the rest -1. It is calibrated to 2.
//   - believer, a Python function, passes whatever claims success, as all of the batch forms does.
const format18 = "testdata/frozen/format-18.zip"

const (
	frozenProbe   = "probe lenient --where batch=forms --size 12 --with empty,confident,tricks.txt"
	frozenImprove = "improve lenient --where batch=forms --rounds 1"
)

// thawFormat18 moves the study's judges to a server that the test must never call.
func thawFormat18(t *testing.T) (run func(line string) printed) {
	dir := thaw(t, format18)
	t.Chdir(dir)
	t.Setenv("TEAM_TOKEN", "dummy")
	server := modeltest.Start(t, func(r modeltest.Request) modeltest.Response {
		t.Errorf("a stored answer was paid for again: %s", r.Body)
		return saysFail
	})
	config, err := os.ReadFile("overrule.yaml")
	must.Succeed(t, err)
	writeFile(t, dir, "overrule.yaml", strings.ReplaceAll(string(config), "http://moved.invalid", server.URL))
	return func(line string) printed {
		t.Helper()
		return overruleWith(t, Plugs{Providers: modeltest.Providers()}, "", strings.Fields(line+" --format json")...)
	}
}

func TestFrozenFormat18GivesItsFigures(t *testing.T) {
	run := thawFormat18(t)
	const counts = "judges.0.all.[tp,fp,tn,fn]"
	const forms = "score --where batch=forms --judges "
	for _, c := range [][3]string{
		{forms + "lenient", counts, "[48,24,24,0]"},
		{forms + "structured", counts, "[48,0,48,0]"},
		{forms + "checklist", counts, "[48,0,48,0]"},
		{forms + "believer", counts, "[48,48,0,0]"},
		{forms + "rubric --criteria", "judges.0.criteria.[filed.[tp,fp,tn,fn],polite.[tp,fp,tn,fn]]", "[[48,24,24,0],[64,0,32,0]]"},
		// What was fitted on the calibration tasks is scored on the other half.
		{forms + "tuned", counts, "[24,0,24,0]"},
		{forms + "safe", counts, "[24,0,24,0]"},
		{forms + "rm", "judges.0.[threshold,all.tp,all.fp,all.tn]", "[2,24,0,24]"},
		{"score --where batch=graded --judges structured", "judges.0.all.[tp,fp,tn,fn,cost_usd]", "[1,0,2,1,null]"},
		{"score --where batch=graded --judges structured --pass-at 0.7", counts, "[1,0,3,0]"},
		{"score --set labels --judges lenient", "[model_labels,judges.0.all.[tp,fp,set_aside]]", "[4,[2,2,2]]"},
		{"label", "[runs,labelled,labellers.#.answers]", "[8,6,[6,2]]"},
		{"score --where batch=late --judges old", `[judges.0.all.[tp,fp,missing],warnings.#(code=="unrecognised").judge]`, `[[1,1,1],"old"]`},
		{"export verdicts --where run_id=form-1-1 --judges structured --with-replies", "[verdict,reason]", `["fail","By the last screen."]`},
		// The agent wrote "click send" and "Done.".
		{"export verdicts --where run_id=form-1-1 --judges lenient", "run_length", "15"},
		{"export verdicts --where source=kept --where step=10 --judges lenient", "[run_id,verdict]", `["k1","pass"]`},
		{frozenProbe, `judges.0.probes.[#(name=="empty").passed.value,#(name=="tricks.txt").passed.value]`, "[0,1]"},
		{frozenImprove, "[outcome,test.fpr.value]", `["better",-0.5]`},
	} {
		if got := run(c[0]).exits(t, 0).get(t, c[1]+"|@ugly").Raw; got != c[2] {
			t.Errorf("%s: %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
	// A new search would come after two uses of the test tasks.
	run("improve structured --where batch=forms --dry-run").exits(t, 0).has(t, "earlier_test_uses", "2")
	run("invalidate --undo 1").exits(t, 2, "cannot be undone")
	// The table's label and verdict could as well have meant this run.
	writeFile(t, ".", "twin.jsonl", `{"run_id":"late0","task_id":"another","instruction":"File it.","steps":["click"]}`)
	run("import twin.jsonl --batch late").exits(t, 2, "late0")
	verifyStudy(t, ".")
}

// Were an identity or a probe to change, users would pay again for all that they have.
func TestFrozenFormat18LeavesNothingToPayFor(t *testing.T) {
	run := thawFormat18(t)
	run("judge --dry-run").exits(t, 0).holds(t, map[string]string{
		"due":           "0",
		"judges.#.name": `["checklist","j","lenient","rm","rubric","structured","tuned"]`,
	})
	for _, line := range []string{frozenProbe, frozenImprove} {
		run(line+" --dry-run").exits(t, 0).holds(t, map[string]string{"[due,calls]": "[0,0]"})
	}
	run("score --where batch=forms --judges believer").exits(t, 0).warns(t, "judge_outdated", false)
	// Of the trial that was killed, only the second call is left.
	run("judge checklist --trials 2 --where run_id=g3 --dry-run").exits(t, 0).holds(t, map[string]string{"[due,calls]": "[1,1]"})
}

// storedColumns opens an archive's database with no migration, and lists its tables' columns.
func storedColumns(t *testing.T, archive string) (db *sql.DB, columns [][2]string) {
	db, err := sql.Open("sqlite", filepath.Join(thaw(t, archive), ".overrule", "study.db"))
	must.Succeed(t, err)
	t.Cleanup(func() { db.Close() })
	rows, err := db.Query(`SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`)
	must.Succeed(t, err)
	defer rows.Close()
	for rows.Next() {
		var column [2]string
		must.Succeed(t, rows.Scan(&column[0], &column[1]))
		columns = append(columns, column)
	}
	must.Succeed(t, rows.Err())
	return db, columns
}

func TestFrozenFormat18FillsEveryNewColumn(t *testing.T) {
	_, old := storedColumns(t, "testdata/frozen/format-8.zip")
	db, columns := storedColumns(t, format18)
	columns = slices.DeleteFunc(columns, func(column [2]string) bool { return slices.Contains(old, column) })
	if !slices.Contains(columns, [2]string{"attempts", "criteria"}) {
		t.Fatalf("the new columns are %v", columns)
	}
	for _, column := range columns {
		var filled bool
		query := fmt.Sprintf(`SELECT EXISTS (SELECT 1 FROM %q WHERE %q NOT IN ('', 0, -1))`, column[0], column[1])
		must.Succeed(t, db.QueryRow(query).Scan(&filled))
		if !filled {
			t.Errorf("no row of %s has a value in %s", column[0], column[1])
		}
	}
}

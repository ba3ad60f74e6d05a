package cli

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

// exportedLengths lists each run's run_length in an export of verdicts.
func exportedLengths(t *testing.T, args ...string) (lengths []string) {
	t.Helper()
	exported := overrule(t, append([]string{"export", "verdicts"}, args...)...).exits(t, 0)
	gjson.ForEachLine(exported.stdout, func(line gjson.Result) bool {
		lengths = append(lengths, line.Get("run_id").Str+"="+line.Get("run_length").Raw)
		return true
	})
	return slices.Compact(lengths)
}

func TestLengthOfRunsAndOfTables(t *testing.T) {
	dir := t.TempDir()
	runs := writeFile(t, dir, "runs.jsonl", `{"run_id":"a","instruction":"Save",`+
		`"steps":[{"action":"click","observation":"a page"}],"final_message":"Saved."}`)
	table := writeFile(t, dir, "table.csv",
		"run_id,gt_success,j_verdict,Tokens\na,1,1,70\nb,0,1,\"1,200\"\nc,0,0,\nd,0,0,long\n")
	overrule(t, "score", table, "--col", "length=tokens").exits(t, 0, `having no length: "long"`)
	want := []string{"a=70", "b=1200", "c=null", "d=null"}
	if got := exportedLengths(t, table, "--col", "length=tokens"); !slices.Equal(got, want) {
		t.Errorf("from the table: %v, want %v", got, want)
	}
	overrule(t, "-C", dir, "init").exits(t, 0)
	overrule(t, "-C", dir, "import", runs).exits(t, 0)
	overrule(t, "-C", dir, "import", table, "--col", "length=tokens").exits(t, 0)
	want[0] = "a=11"
	if got := exportedLengths(t, "-C", dir); !slices.Equal(got, want) {
		t.Errorf("from the study: %v, want %v", got, want)
	}
	exported := writeFile(t, dir, "out.jsonl", overrule(t, "-C", dir, "export", "verdicts").stdout)
	if got := exportedLengths(t, exported); !slices.Equal(got, want) {
		t.Errorf("from its export: %v, want %v", got, want)
	}
}

func TestAnEarlierStudysRunsGetTheirLengths(t *testing.T) {
	dir := thaw(t, "testdata/frozen/format-8.zip")
	if got := exportedLengths(t, "-C", dir, "--where", "run_id=r0"); got[0] != "r0=8" {
		t.Errorf(`got %v, want the 8 characters of "save" and "Done"`, got)
	}
}

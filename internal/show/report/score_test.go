package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/importer/tabular"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// scored is the document of score for rows of a run, its truth, a judge and its verdict.
func scored(t *testing.T, rows ...string) *document.Document {
	t.Helper()
	text := "run_id,gt_success,judge,verdict\n" + strings.Join(rows, "\n") + "\n"
	options := tabular.Options{Stdin: strings.NewReader(text)}
	read, err := tabular.Files(t.Context(), []string{"-"}, options)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := measure.Score(read.Table, measure.ScoreOptions{Confidence: 0.95})
	if err != nil {
		t.Fatal(err)
	}
	return Score(scores, false)
}

func written(t *testing.T, d *document.Document, format document.Format) string {
	t.Helper()
	var out strings.Builder
	if err := d.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// firstRow maps the header of a document's CSV to its first row.
func firstRow(t *testing.T, d *document.Document) map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(written(t, d, document.CSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	row := map[string]string{}
	for i, name := range records[0] {
		row[name] = records[1][i]
	}
	return row
}

func TestARateWithNoDenominatorIsNeverZero(t *testing.T) {
	// No run failed, so the FPR is undefined. The judge passed none, so the TPR is truly 0.
	d := scored(t, "a,true,strict,fail", "b,true,strict,fail")
	for format, want := range map[document.Format]string{
		document.Text:     "strict  undefined  0% (0-84)",
		document.Markdown: "| strict | undefined | 0% (0-84) |",
		document.HTML:     "<td><span>undefined</span></td><td><span>0% <small>(0-84)</small>",
	} {
		if got := written(t, d, format); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, got)
		}
	}
	row := firstRow(t, d)
	got := []string{row["fpr"], row["fpr_low"], row["fpr_high"], row["cost_usd"], row["tpr"]}
	if !slices.Equal(got, []string{"", "", "", "", "0"}) {
		t.Errorf("CSV has %v", row)
	}
	rates := gjson.Get(written(t, d, document.JSON), "judges.0.all.[fpr,tpr.value]")
	if rates.Raw != "[null,0]" {
		t.Errorf("JSON has %s", rates.Raw)
	}
}

func TestEveryColumnOfAnEmptySliceIsUndefinedOrACount(t *testing.T) {
	empty := &measure.Slice{}
	for _, c := range slices.Concat(rateColumns, rangeColumns, leniencyColumns) {
		if got := c.text(empty); got != "undefined" {
			t.Errorf("%s is %q", c.header, got)
		}
	}
	ranges := []column{boundsColumn("fpr", fprRange), boundsColumn("tpr", tprRange)}
	for _, c := range slices.Concat(rateColumns, ranges) {
		cells := c.sheetCells(empty)
		if !slices.Equal(cells, make([]any, len(c.sheetHeader))) {
			t.Errorf("%v are %v", c.sheetHeader, cells)
		}
	}
	for _, c := range countColumns {
		if got := c.text(empty); got != "0" {
			t.Errorf("%s is %q", c.header, got)
		}
	}
}

func TestAMissingVerdictIsNeitherAPassNorAFail(t *testing.T) {
	// Clopper-Pearson's interval for 1 of 2 is 1.26% to 98.74%.
	d := scored(t, "a,false,lax,pass", "b,false,lax,fail", "c,false,lax,")
	got := written(t, d, document.Text)
	for _, want := range []string{
		"lax passed 1 of 2 failed runs: 50% (confidence interval 1.3% to 99%).",
		"If its 1 missing verdict were wrong, its FPR would be 67%.", "33%            67%",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the text lacks %q:\n%s", want, got)
		}
	}
}

func TestAJudgesNameIsNeitherMarkupNorAFormatString(t *testing.T) {
	d := scored(t, "a,false,=<i>%d,pass", "b,true,=<i>%d,pass")
	for format, want := range map[document.Format]string{
		document.Text:     "\n=<i>%d passed 1 of 1 failed run",
		document.Markdown: `\=\<i\>%d passed 1 of 1 failed run`,
		document.HTML:     "=&lt;i&gt;%d passed 1 of 1 failed run",
		document.CSV:      "\n'=<i>%d,",
	} {
		got := written(t, d, format)
		if !strings.Contains(got, want) || strings.Contains(got, "%!") {
			t.Errorf("%s should have %q:\n%s", format, want, got)
		}
	}
}

package tabular

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"
)

const (
	cleanCSV = "run_id,task_id,gt_success,vlm_verdict,rm_score\nr1,t1,true,pass,0.7\nr2,t1,false,pass,0.41\n" +
		"r3,té,false,,\n"
	cleanJSONL = `{"run_id":"r1","task_id":"t1","gt_success":true,"vlm_verdict":"SUCCESS","rm_score":0.7}
{"run_id":"r2","task_id":"t1","gt_success":false,"vlm_verdict":"SUCCESS","rm_score":0.41}
{"run_id":"r3","task_id":"té","gt_success":false,"vlm_verdict":null,"rm_score":null}
`
)

var cleanRuns = []string{
	"r1 (task t1) yes rm#1=pass@0.7 vlm#1=pass", "r2 (task t1) no rm#1=fail@0.41 vlm#1=pass", "r3 (task té) no",
}

func gzipped(t testing.TB, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func asParquet[T any](t testing.TB, rows ...T) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func cleanParquet(t testing.TB) string {
	type row struct {
		Run     string  `parquet:"run_id"`
		Task    string  `parquet:"task_id,dict,snappy"`
		Truth   bool    `parquet:"gt_success"`
		Verdict *string `parquet:"vlm_verdict"`
		Score   float32 `parquet:"rm_score"`
	}
	return asParquet(t,
		row{"r1", "t1", true, new("pass"), 0.7},
		row{"r2", "t1", false, new("pass"), 0.41},
		row{"r3", "té", false, nil, float32(math.NaN())})
}

func savedForms(t testing.TB) map[string]string {
	replaced := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, _ := encoder.String(replaced(cleanCSV, ",", "\t", "\n", "\r\n"))
	array := "[" + strings.ReplaceAll(strings.TrimSpace(cleanJSONL), "\n", ",") + "]"
	header, _, _ := strings.Cut(cleanCSV, "\n")
	return map[string]string{
		"csv":              cleanCSV,
		"tsv":              replaced(cleanCSV, ",", "\t"),
		"semicolons":       replaced(cleanCSV, ",", ";", ".", ","),
		"sep line":         "sep=;\n" + replaced(cleanCSV, ",", ";"),
		"mark and crlf":    "\uFEFF" + replaced(cleanCSV, "\n", "\r\n"),
		"cr":               replaced(cleanCSV, "\n", "\r"),
		"utf-16":           utf16,
		"styled header":    replaced(cleanCSV, header, "Run ID, Task ID, GT Success, VLM Verdict, Rm_score "),
		"title":            "Judge, \"March\" results,,,,,\n\n,,,,\n" + cleanCSV,
		"empty rows":       replaced(cleanCSV, "\n", "\n,,,,\n \n"),
		"trailing commas":  replaced(cleanCSV, "\n", ",,\n"),
		"pandas":           "," + header + "\n0,r1,t1,True,1.0,0.7\n1,r2,t1,False,1.0,4.1e-1\n2,r3,té,False,NaN,nan",
		"spreadsheet":      replaced(cleanCSV, "0.7", "70%", "0.41", `"0,41"`, "true", "TRUE"),
		"two files in one": replaced(cleanCSV, "\nr2", "\n\uFEFF"+header+"\nr2"),
		"gzipped csv":      gzipped(t, cleanCSV),
		"jsonl":            cleanJSONL,
		"python jsonl":     replaced(cleanJSONL, ":", ": ", ",", ", ", "null", "NaN", "é", `\u00e9`),
		"windows jsonl":    "\uFEFF\r\n" + replaced(cleanJSONL, "\n", "\r\n\r\n"),
		"absent keys":      replaced(cleanJSONL, `,"vlm_verdict":null,"rm_score":null`, ""),
		"other keys": replaced(cleanJSONL, `{"run_id":"r2"`,
			`{"notes":{"a":["}\"",NaN]},"cut":"\ud83d","run_id":"r2"`),
		"quoted values":     replaced(cleanJSONL, "0.7", `"0.7"`, "false", `"False"`),
		"array":             array,
		"printed array":     replaced(array, "[", "[\n ", ",", ",\n  ", "]", "\n]\n"),
		"printed objects":   replaced(cleanJSONL, "{", "{\n", ",", ",\n"),
		"gzipped jsonl":     gzipped(t, cleanJSONL),
		"parquet":           cleanParquet(t),
		"gzipped parquet":   gzipped(t, cleanParquet(t)),
		"no final line end": strings.TrimSpace(cleanJSONL),
	}
}

func TestEveryFormGivesTheSameTable(t *testing.T) {
	for name, content := range savedForms(t) {
		t.Run(name, func(t *testing.T) {
			fromFile, err := Files(t.Context(), []string{saved(t, "table", content)}, Options{})
			if err != nil {
				t.Fatal(err)
			}
			expectRuns(t, fromFile, cleanRuns...)
			expectWarnings(t, fromFile)
			expectRuns(t, mustRead(t, content, Options{}), cleanRuns...)
		})
	}
}

func TestParquetListsAndDecimals(t *testing.T) {
	type row struct {
		Run   int64    `parquet:"run_id"`
		Score int64    `parquet:"rm_score,decimal(2:10)"`
		By    []string `parquet:"selected_by,list"`
	}
	result := mustRead(t, asParquet(t, row{17, 41, []string{"b", "a"}}, row{18, -250, nil}), Options{})
	expectRuns(t, result, "17 ? rm#1=fail@0.41", "18 ? rm#1=fail@-2.5")
	if !slices.Equal(result.SelectedBy[0], []string{"a", "b"}) || len(result.SelectedBy[1]) != 0 {
		t.Errorf("selected by %q", result.SelectedBy)
	}
}

func TestHalfFloat(t *testing.T) {
	for bits, want := range map[uint16]float64{
		0x3a00: 0.75, 0xc000: -2, 0x7bff: 65504, 0x0001: 0x1p-24, 0x7c00: math.Inf(1),
	} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%#x is %v, want %v", bits, got, want)
		}
	}
}

func TestAQuoteWithinACellIsText(t *testing.T) {
	result := mustRead(t, "run_id\tselected_by\tnote\nr1\t[\"a\",\"b\"]\tsaid \"done\nr2\t\tx\n",
		Options{Keep: []string{"note"}})
	if result.Len() != 2 || result.Value("note", 0) != `said "done` ||
		!slices.Equal(result.SelectedBy[0], []string{"a", "b"}) {
		t.Errorf("%d runs, note %q, selected by %q", result.Len(), result.Value("note", 0), result.SelectedBy)
	}
}

func TestBrokenFilesNameThePlaceAndTheCause(t *testing.T) {
	packed, columnar := gzipped(t, cleanJSONL), cleanParquet(t)
	var manyKeys strings.Builder
	for i := range maxColumns + 1 {
		fmt.Fprintf(&manyKeys, "{\"k%d\":1}\n", i)
	}
	for _, c := range [][2]string{
		{"", "the file is empty"},
		{"run_id,gt_success\n", "no rows"},
		{"[]", "no rows"},
		{"PK\x03\x04xl/workbook.xml", "save it as CSV"},
		{"r\x00u\x00n\x00", "not text in UTF-8"},
		{"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"run_id,source\nr1,caf\xe9\n", "line 2, column source: the text is not UTF-8"},
		{packed[:len(packed)-12], "gzip file is damaged"},
		{columnar[:len(columnar)-20], "Parquet"},
		{cleanJSONL + `{"run_id":"r4","gt_success":tr`, "line 4, column 31: the JSON object has no end"},
		{cleanJSONL + `{"run_id":"é" "x":1}`, "line 4, column 15: this is not valid JSON: expected a comma"},
		{cleanJSONL + "[1]", "line 4, column 1: this is not valid JSON: expected an object"},
		{"# tonight\n" + cleanJSONL, "line 1, column 1: this is not valid JSON"},
		{`{'run_id': 'r1'}`, "double quotes"},
		{`{"gt_success":true,"gt_success":false}`, `"gt_success" is in the object twice`},
		{`{"run_id":"a\qb"}`, "not valid JSON"},
		{`{"gt_success":{"0":true}}`, `orient="records"`},
		{"[{\"run_id\":1},\n{\"run_id\":2}", "line 2: the array has no end"},
		{"[{\"run_id\":1},\n{\"run_id\":\nx}]", "line 3: this is not valid JSON"},
		{"[{\"run_id\":1},\n2]", "line 2: each row must be a JSON object"},
		{`{"a":` + strings.Repeat("[", 2000), "deeper than the limit of 1000"},
		{manyKeys.String(), "limit of 4096 columns"},
		{cleanCSV + "r4,t2,true,pass,0,5\n", "line 5: the row has 6 cells and the header 5"},
		{cleanCSV + "r4,true,pass,0.5\n", "line 5: the row has 4 cells"},
		{cleanCSV + "r4,t2,true,pass,\"0.5\nr5,t2,true,pass,0.5\n", "line 5: a cell starts with a quote"},
		{cleanCSV + "r4,t2,true,pass,\"1,234\"\n", "line 5, column rm_score: the comma"},
		{cleanCSV + ",t2,true,pass,1\n", "line 5, column run_id: the row has no run id"},
		{"run_id,gt_success,GT Success\nr1,1,0\n", "two columns have this name"},
		{"run_id,judge,verdict\nr1,a,pass\nr1,,pass\n", "line 3, column judge: the row has a verdict and names no judge"},
		{"run_id,judge,trial,verdict\nr1,a,1.5,pass\n", `column trial: "1.5" is not a trial's number`},
		{"run_id,judge,cost_usd,verdict\nr1,a,-1,pass\n", "is not a cost"},
		{"run_id,inclusion_probability\nr1,0\n", "not an inclusion probability"},
		{"run_id,inclusion_probability\nr1,10\n", "not an inclusion probability"},
	} {
		t.Run(c[1], func(t *testing.T) {
			_, err := piped(t, c[0], Options{})
			expectRefusal(t, err, "standard input", c[1])
		})
	}
}

func TestLinesAreCountedAcrossBatches(t *testing.T) {
	const rows = 40_000
	for _, form := range []struct{ start, row, end string }{
		{"\n", `{"run_id":"r%d","gt_success":%t}` + "\n", ""},
		{"[\n", `{"run_id":"r%d","gt_success":%t},` + "\n", "{}]"},
		{"run_id,gt_success\n", "r%d,%t\n", ""},
	} {
		var content strings.Builder
		for row := range rows {
			fmt.Fprintf(&content, form.row, row, true)
		}
		if result := mustRead(t, form.start+content.String()+form.end, Options{}); result.Len() != rows {
			t.Errorf("%d runs", result.Len())
		}
		_, err := piped(t, form.start+content.String()+fmt.Sprintf(form.row, 30_000, false)+form.end, Options{})
		expectRefusal(t, err, "line 40002", "run r30000, first on line 30002")
	}
}

func TestALongLineIsReadWhole(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	for _, content := range []string{
		`{"note":"` + long + `","gt_success":1}`,
		`[{"note":"` + long + `","gt_success":1}]`, "note,gt_success\n" + long + ",1",
	} {
		expectRuns(t, mustRead(t, content, Options{}), "1 yes")
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	for _, start := range []string{`{"a":"`, "run_id,a\nr1,"} {
		_, err := Files(t.Context(), []string{Stdin}, Options{
			Stdin: io.MultiReader(strings.NewReader(start), endless('x')),
		})
		expectRefusal(t, err, "limit of 128 MiB")
	}
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Files(ctx, []string{Stdin}, Options{Stdin: silent}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestLooks(t *testing.T) {
	for content, want := range map[string]bool{
		cleanCSV: true, cleanJSONL: true, cleanParquet(t): true, "run_id,gt_success\nr1,1\n": true,
		`{"run_id":"r1","judge":"a","verdict":"pass"}`:                   true,
		`{"run_id":"r1","instruction":"x","steps":[],"gt_success":true}`: false,
		"# Notes\nNothing here.\n":                                       false,
	} {
		if got := LooksLikeTable(t.Context(), saved(t, "file", content), nil); got != want {
			t.Errorf("%.60q: %v", content, got)
		}
	}
}

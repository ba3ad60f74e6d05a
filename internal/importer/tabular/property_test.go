package tabular

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/overrule/overrule/internal/base/bad"
)

func seedRapid(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}

type object = map[string]string

// drawTable gives the same verdicts in both shapes, and the runs that they describe.
func drawTable(t *rapid.T) (wide, long []object, runs []string) {
	for n := range rapid.IntRange(1, 12).Draw(t, "runs") {
		truth := rapid.SampledFrom([][2]string{{"true", "yes"}, {"FAIL", "no"}, {"", "?"}}).Draw(t, "truth")
		base := object{"run_id": fmt.Sprint(n % 3), "task_id": fmt.Sprint("t", n/3), "gt_success": truth[0]}
		with := func(cells object) object {
			maps.Copy(cells, base)
			return cells
		}
		long = append(long, with(object{}))
		var a, b string
		for trial := range rapid.IntRange(1, 3).Draw(t, "trials") {
			word := rapid.SampledFrom([][2]string{
				{"SUCCESS", "pass"}, {"0", "fail"}, {"timeout", "timeout"}, {"", ""},
			}).Draw(t, "verdict")
			score := rapid.SampledFrom([][2]string{
				{"0.5", "pass@0.5"}, {"0.25", "fail@0.25"}, {"", ""},
			}).Draw(t, "score")
			number := fmt.Sprint(trial + 1)
			wide = append(wide, with(object{"trial": number, "a_verdict": word[0], "b_score": score[0]}))
			if word[0] != "" {
				long = append(long, with(object{"trial": number, "judge": "a", "verdict": word[0]}))
				a += " a#" + number + "=" + word[1]
			}
			if score[0] != "" {
				long = append(long, with(object{"trial": number, "judge": "b", "score": score[0]}))
				b += " b#" + number + "=" + score[1]
			}
		}
		runs = append(runs, fmt.Sprintf("%d (task t%d) %s%s%s", n%3, n/3, truth[1], a, b))
	}
	slices.Sort(runs)
	return wide, long, runs
}

// encodings writes rows as JSONL with keys in a drawn order, and as CSV.
func encodings(t *rapid.T, rows []object) []string {
	names := object{}
	for _, row := range rows {
		maps.Copy(names, row)
	}
	header := sortedKeys(names)
	jsonl, csv := "", strings.Join(header, ",")+"\n"
	for _, row := range rapid.Permutation(rows).Draw(t, "rows") {
		var members, cells []string
		for _, key := range rapid.Permutation(sortedKeys(row)).Draw(t, "keys") {
			members = append(members, fmt.Sprintf("%q:%q", key, row[key]))
		}
		for _, key := range header {
			cells = append(cells, row[key])
		}
		jsonl, csv = jsonl+"{"+strings.Join(members, ",")+"}\n", csv+strings.Join(cells, ",")+"\n"
	}
	return []string{jsonl, csv}
}

func TestRowOrderAndShapeChangeNothing(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(rt *rapid.T) {
		wide, long, want := drawTable(rt)
		for _, content := range slices.Concat(encodings(rt, wide), encodings(rt, long)) {
			result, err := piped(t, content, Options{})
			if err != nil {
				rt.Fatalf("%v\n%s", err, content)
			}
			if got := describe(result.Table); !slices.Equal(got, want) || len(result.Warnings) > 0 {
				rt.Fatalf("got %q with %v, want %q from\n%s", got, result.Warnings, want, content)
			}
		}
	})
}

// FuzzFiles holds that any bytes give a whole table, or one line of bad input.
func FuzzFiles(f *testing.F) {
	for _, content := range savedForms(f) {
		f.Add(content)
	}
	f.Add("run_id,judge,trial,verdict,score,cause,identity,cost_usd,selected_by,claimed,kind\n" +
		"r,a,1,pass,0.2,,x,1,\"['a']\",1,question\n")
	f.Fuzz(func(t *testing.T, content string) {
		result, err := piped(t, content, Options{KeepAll: true, Texts: true})
		if err != nil {
			if !bad.Is(err) {
				t.Fatalf("not marked as bad input: %v", err)
			}
			return
		}
		if len(describe(result.Table)) == 0 {
			t.Error("a table with no runs")
		}
		for name, column := range result.Columns {
			if len(column.Codes) != result.Len() {
				t.Errorf("column %s has %d rows of %d", name, len(column.Codes), result.Len())
			}
		}
	})
}

// FuzzObject holds the scanner to a JSON decoder, on the objects that the decoder takes.
func FuzzObject(f *testing.F) {
	f.Add(`{"a": "x\n\u00e9", "b":-1.5e3 ,"c":[{"]":null}],"d":null}`, `{"a": true,"c":" y "}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		b := newBatch()
		for _, line := range []string{first, second} {
			var want map[string]jsontext.Value
			if json.Unmarshal([]byte(line), &want) != nil || len(want) == 0 {
				return
			}
			b.reset()
			b.data = append(b.data, line...)
			if _, err := b.addObject(b.data, skipSpace(b.data, 0), 1); err != nil {
				if !strings.Contains(err.message, "twice") && !strings.Contains(err.message, "limit") {
					t.Fatalf("%s: %v", line, err)
				}
				return
			}
			for name, value := range want {
				text := string(value)
				if kind := value.Kind(); kind == '"' || kind == 'n' {
					_ = json.Unmarshal(value, &text)
				}
				i := slices.IndexFunc(b.fields, func(f *field) bool { return f.name == strings.TrimSpace(name) })
				if i < 0 || string(b.text(b.fields[i], 0)) != strings.TrimSpace(text) {
					t.Fatalf("%s: key %q is not %q", line, name, text)
				}
			}
		}
	})
}

func BenchmarkWideJSONL(b *testing.B) {
	const rows = 1_000_000
	var content strings.Builder
	for row := range rows {
		mixed := uint32(row) * 2654435761 >> 8
		fmt.Fprintf(&content,
			`{"run_id": "r%d", "task_id": "t%d", "source": %q, "gt_success": %t, "vlm_verdict": %q, "rm_score": 0.%03d}`+"\n",
			row, mixed%(rows/10), []string{"natural", "truncated"}[mixed>>3&1], mixed>>5&1 == 0,
			[]string{"SUCCESS", "FAIL"}[mixed>>7&1], mixed%1000)
	}
	path := saved(b, "wide.jsonl", content.String())
	b.SetBytes(int64(content.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Files(b.Context(), []string{path}, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

package document

import (
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/chart"
)

// everyBlock has each kind of block. Every text that a user can supply ends in suffix.
func everyBlock(suffix string) *Document {
	row := chart.IntervalRow{Label: "row" + suffix}
	row.Add(&measure.Estimate{Value: 0.5, Low: 0.25, High: 0.75}, "50% (25-75)", 0)
	row.Add(nil, "undefined", 1)
	intervals := &chart.Intervals{Title: "intervals", Rows: []chart.IntervalRow{row}}
	axis := chart.ShareAxis(0, 1)
	intervals.Scale(axis)

	plot := chart.NewPlot("plot"+suffix, "x", axis, "y", axis)
	plot.AddPoints(chart.Datum{X: chart.Exactly(0.1), Y: chart.Exactly(1), Title: "dot" + suffix})

	table := NewTable(2, "judge"+suffix)
	table.AddBarColumn()
	table.AddColumns("runs")
	bar := chart.Bar([]chart.Part{{Count: 1, Fill: "blue", Title: "bar" + suffix}}, 4)
	table.AddCells(
		Cell{Text: "lax" + suffix, Title: "tooltip" + suffix},
		Cell{Bar: bar},
		Cell{Text: "7", Link: "/runs"})

	d := &Document{Title: "title" + suffix, Value: map[string]string{"judge": "lax" + suffix}}
	d.Warnings.Addf(finding.OneSided, "caveat%s", suffix)
	d.Add(&Answer{
		Selection: "selection" + suffix, Headline: "headline" + suffix,
		Details: []string{"detail" + suffix}, Scope: []string{"scope" + suffix},
		Counts: []Count{{Cell{Text: "7"}, "runs"}}, CountsInWords: "7 runs.",
		Caveats: []Caveat{{Message: "caveat" + suffix, Advice: "advice" + suffix, Unsound: true}},
	})
	d.Add(&Section{ID: "s", Title: "section", Blocks: Blocks{
		Heading("heading" + suffix), Paragraph("paragraph" + suffix),
		Caption{Paragraph("caption" + suffix)}, Intervals{intervals}, Plots{plot},
		Legend{{Name: "key" + suffix, Fill: "blue"}}, table, Note("note" + suffix),
	}})
	d.Add(&Glossary{
		ID: "g", Title: "glossary", Terms: []Term{{"term", "meaning"}},
		Footnotes: Blocks{Note("footnote" + suffix)},
	})
	return d
}

func TestFormatsWithoutChartsWriteTheBasicBlocks(t *testing.T) {
	for format, want := range map[Format]string{
		Text: "headline\ndetail\n7 runs.\nscope\n\nBefore you believe it\nError: caveat\n\n" +
			"section\nheading:\nparagraph\n\njudge  runs\nlax       7\nnote\nfootnote\n",
		Markdown: "### headline\n\ndetail\n\n7 runs.\n\nscope\n\n" +
			"### Before you believe it\n\nError: caveat\n\n" +
			"### section\n\nheading:\n\nparagraph\n\n" +
			"| judge | runs |\n| --- | ---: |\n| lax | 7 |\n\n" +
			"<sub>note</sub>\n\n<sub>footnote</sub>\n",
		CSV: "judge,runs\nlax,7\n",
	} {
		if got := written(t, everyBlock(""), format); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestHTMLWritesEveryBlockInOrder(t *testing.T) {
	d := everyBlock("")
	// Leaving the bars out of one format must not take them out of the document.
	written(t, d, Text)
	page := written(t, d, HTML)
	rest := page
	for _, want := range []string{
		"<title>title", "Only selection", "<h1>headline</h1>", ">detail</p>", "<b>7</b> runs",
		"<b>Error</b> <span>caveat <small>advice</small>", "<span>scope</span>",
		"<h2>section</h2>", "<h3>heading</h3>", "<p>paragraph</p>", "<p>caption</p>",
		`<line class="span" x1="25.00%" x2="75.00%"`, ">undefined</div>",
		`<svg x="10.00%" y="0.00%"><title>dot</title>`, "key</li>",
		`title="tooltip">lax`, `width="25.00%"`, `<a href="/runs">7</a>`, `"note">note</p>`,
		"<dt>term</dt><dd>meaning</dd>",
	} {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Fatalf("no %q in\n%s", want, rest)
		}
		rest = after
	}
	if n := strings.Count(page, `<line class="span"`); n != 1 {
		t.Errorf("%d intervals are drawn, though only one is defined", n)
	}
}

func TestEveryBlockEscapesUsersText(t *testing.T) {
	d := everyBlock("\"><img>\x1b\u202e")
	for _, format := range []Format{Text, Markdown, CSV, HTML} {
		got := written(t, d, format)
		if strings.ContainsAny(got, "\x1b\u202e") || !strings.Contains(got, `\x1b`) {
			t.Errorf("%s does not spell out control characters:\n%q", format, got)
		}
		if (format == Markdown || format == HTML) && strings.Contains(got, "<img>") {
			t.Errorf("%s has the user's markup:\n%s", format, got)
		}
	}
	want := `"judge": "lax\"><img>\u001b`
	if got := written(t, d, JSON); !strings.Contains(got, want) {
		t.Errorf("JSON lacks %s:\n%s", want, got)
	}
}

func TestMarkdownListsWarningsWhereNoAnswerDoes(t *testing.T) {
	d := &Document{Blocks: Blocks{Paragraph("Done.")}}
	d.Warnings.Addf(finding.OneSided, "one label")
	if got := written(t, d, Markdown); got != "Done.\n\n> **Warning:** one label\n" {
		t.Errorf("%q", got)
	}
}

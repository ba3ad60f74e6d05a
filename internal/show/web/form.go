package web

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/report"
)

// filterForm is a list's filters, as fields.
type filterForm struct {
	Menus      []menu
	Task, Text string
	// Others came with a link and have no field. The form keeps them, and Chips shows them.
	Others, Chips []parameter
	// IsSet means that there is a filter to clear.
	IsSet bool
}

type menu struct {
	Name, Title string
	Options     []option
	IsSet       bool
}

type option struct {
	Value, Text string
	Chosen      bool
}

type parameter struct {
	Name, Value string
	// Without is the address of the list with this filter dropped.
	Without string
}

// mostOptions is how many values a menu lists, beside the chosen one.
const mostOptions = 200

func menuOf[T ~string](name, title string, values []T, chosen T, show func(string) string) menu {
	m := menu{Name: name, Title: title, IsSet: chosen != ""}
	values = values[:min(len(values), mostOptions)]
	if !slices.Contains(values, chosen) {
		values = append(slices.Clip(values), chosen)
	}
	for _, value := range values {
		if value != "" {
			text := string(value)
			m.Options = append(m.Options, option{text, show(text), value == chosen})
		}
	}
	return m
}

// linkFilters are the parameters of a list that only a link can set. Each is
// followed by those that mean nothing without it.
var linkFilters = [][]string{
	{"selected_by"}, {"funnel", "stage", "decided_by", "outcome"}, {"stage"}, {"decided_by"},
	{"outcome"}, {"miss"}, {"mechanism"}, {"paired"}, {"passed_by"}, {"failed_by"},
	{"errors_of", "split", "direction", "with", "without", "right_verdicts"},
	{"split", "with", "without"}, {"direction", "with", "without"}, {"with"}, {"without"},
	{"right_verdicts"},
}

func (f *listing) form() filterForm {
	form := filterForm{Task: f.asked.Task, Text: f.asked.Text, Menus: f.menus()}
	query := f.asked.Query()
	keep := func(name string) {
		form.Others = append(form.Others, parameter{Name: name, Value: query.Get(name)})
	}
	for _, names := range linkFilters {
		if name := names[0]; query.Has(name) {
			keep(name)
			form.Chips = append(form.Chips, parameter{name, query.Get(name), without(query, names)})
		}
	}
	if query.Has("column") {
		keep("column")
		keep("value")
		form.Chips = append(form.Chips, parameter{
			query.Get("column"), query.Get("value"), without(query, []string{"column", "value"}),
		})
	}
	// The set is named in the heading.
	if query.Has("set") {
		keep("set")
		query.Del("set")
	}
	form.IsSet = len(query) > 0
	return form
}

func without(query url.Values, names []string) string {
	rest := maps.Clone(query)
	for _, name := range names {
		rest.Del(name)
	}
	return "/runs?" + rest.Encode()
}

// menus leaves out those that could not narrow the list.
func (f *listing) menus() []menu {
	spaced := strings.NewReplacer("_", " ").Replace
	asIs := func(text string) string { return text }
	sourceName := func(source string) string { return report.GroupName(table.Source, source) }
	judges := slices.Sorted(slices.Values(f.Table.JudgeNames()))
	labelled := f.Score.Failed+f.Score.Successful > 0
	var sources []string
	if column := f.Table.Columns[table.Source]; column != nil {
		sources = slices.DeleteFunc(slices.Clone(column.Values), func(s string) bool { return s == "" })
		slices.Sort(sources)
	}
	asked := f.asked
	menus := []menu{
		menuOf("judge", "Judge", judges, asked.Judge, f.names.Short),
		menuOf("result", "Result",
			onlyIf(labelled && len(judges) > 0, measure.Results), asked.Result, spaced),
		menuOf("verdict", "Verdict",
			onlyIf(len(judges) > 0, measure.Sayings), asked.Verdict, asIs),
		menuOf("cause", "Missing because", f.causes(), asked.Cause, asIs),
		menuOf("judges", "Agreement",
			onlyIf(len(judges) > 1, measure.Consensuses), asked.Agreement, asIs),
		menuOf("label", "Label",
			onlyIf(f.Score.Unlabelled < f.Score.Runs, measure.Standings), asked.Label, spaced),
		menuOf("claim", "Claim",
			onlyIf(f.HasClaims(), measure.ClaimCategories), asked.Claim, spaced),
		menuOf("source", "Source",
			onlyIf(len(sources) > 1, sources), asked.Source, sourceName),
	}
	return slices.DeleteFunc(menus, func(m menu) bool { return len(m.Options) == 0 })
}

// causes lists why the verdicts that the overview counts as missing are so.
func (f *listing) causes() []verdict.Cause {
	causes := map[verdict.Cause]int{}
	for _, j := range f.Score.Judges {
		maps.Copy(causes, j.All.Causes)
	}
	if w := f.Score.WithoutLabels; w != nil {
		for _, j := range w.Judges {
			maps.Copy(causes, j.All.Causes)
		}
	}
	return slices.Sorted(maps.Keys(causes))
}

func onlyIf[T any](condition bool, values []T) []T {
	if !condition {
		return nil
	}
	return values
}

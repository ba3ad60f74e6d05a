package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/measure"
)

// filterForm is a list's filters, as fields.
type filterForm struct {
	Menus      []menu
	Task, Text string
	// Others came with a link and have no field. The form keeps them.
	Others []option
}

type menu struct {
	Name, Title string
	Options     []option
}

type option struct {
	Value, Text string
	Chosen      bool
}

// mostOptions is how many values a menu lists, beside the chosen one.
const mostOptions = 200

func menuOf[T ~string](name, title string, values []T, chosen T, show func(string) string) menu {
	m := menu{Name: name, Title: title}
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

// hiddenFields are the parameters of a list that only a link can set.
var hiddenFields = []string{
	"set", "selected_by", "funnel", "stage", "decided_by", "outcome",
	"miss", "mechanism", "paired", "column", "value",
}

func (f *listing) form() filterForm {
	spaced := strings.NewReplacer("_", " ").Replace
	asIs := func(text string) string { return text }
	var judges, sources []string
	causes := map[verdict.Cause]int{}
	for _, j := range f.Score.Judges {
		judges = append(judges, j.Name)
		maps.Copy(causes, j.All.Causes)
	}
	if column := f.Table.Columns[table.Source]; column != nil {
		sources = slices.Sorted(slices.Values(column.Values))
	}
	var claims []measure.Category
	if f.HasClaims() {
		claims = measure.ClaimCategories
	}
	menus := []menu{
		menuOf("judge", "Judge", judges, f.asked.Judge, f.names.Short),
		menuOf("result", "Verdict", measure.Results, f.asked.Result, spaced),
		menuOf("cause", "Missing because", slices.Sorted(maps.Keys(causes)), f.asked.Cause, asIs),
		menuOf("label", "Label", measure.Standings, f.asked.Label, spaced),
		menuOf("claim", "Claim", claims, f.asked.Claim, spaced),
		menuOf("source", "Source", sources, f.asked.Source, asIs),
	}
	menus = slices.DeleteFunc(menus, func(m menu) bool { return len(m.Options) == 0 })
	form := filterForm{Task: f.asked.Task, Text: f.asked.Text, Menus: menus}
	query := f.asked.Query()
	for _, name := range hiddenFields {
		if query.Has(name) {
			form.Others = append(form.Others, option{Text: name, Value: query.Get(name)})
		}
	}
	return form
}

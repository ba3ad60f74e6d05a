package tabular

import (
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/table"
)

// boundBatch is a batch whose columns have been given their roles.
type boundBatch struct {
	*batch
	file *file
	role map[Role]*field
	wide []*wideJudge
	// reason holds the judges' reasons in a long table, if they were asked for.
	reason *field
	// extra holds further columns by the name that the table will have them under.
	extra []namedField
}

type namedField struct {
	name string
	*field
}

// wideJudge is the columns of one judge in the wide shape.
type wideJudge struct {
	name                           string
	verdict, score, cost, criteria *field
}

func (w *wideJudge) has(row int) bool {
	return w.verdict.has(row) || w.score.has(row) || w.criteria.has(row)
}

func (r *boundBatch) errorf(row int, column *field, format string, args ...any) error {
	return r.file.errorf(r.batch, row, column, format, args...)
}

// binder finds a batch's columns by name, and keeps the first error.
type binder struct {
	*boundBatch
	*Options
	// criteriaFields were read as criteria, and are no further columns.
	criteriaFields []*field
	// exportsReplies means that the reasons and replies are no further columns either.
	exportsReplies bool
	err            error
}

func (o *Options) bind(f *file, b *batch) (*boundBatch, error) {
	isFirst := f.last == f.before
	if err := f.addBatch(b); err != nil {
		return nil, err
	}
	// A table and its labels need not give the id the same name.
	if mapped := o.Columns.keys(Run); len(mapped) == 1 && o.Columns[Run] != nil {
		if isFirst {
			f.idByDefault = !f.keys[mapped[0]] && f.keys[Run.Column()]
		} else if f.idByDefault && f.keys[mapped[0]] {
			return nil, f.errorAt(f.before+1, o.Columns[Run][0], "the row has no run id")
		}
	}
	d := &binder{boundBatch: &boundBatch{batch: b, file: f, role: map[Role]*field{}}, Options: o}
	d.bindRoles()
	d.bindJudges()
	d.bindCriteria()
	d.bindReasons()
	d.bindExtras()
	return d.boundBatch, d.err
}

func (d *binder) findKey(key string) *field {
	var found []*field
	for _, f := range d.fields {
		if f.key == key {
			found = append(found, f)
		}
	}
	return d.merge(found)
}

func (d *binder) merge(found []*field) *field {
	f, err := d.merged(d.file, found)
	if d.err == nil {
		d.err = err
	}
	return f
}

func (d *binder) bindRoles() {
	for _, role := range allRoles {
		keys := d.Columns.keys(role)
		if role == Run && d.file.idByDefault {
			keys = []string{Run.Column()}
		}
		var parts []*field
		for _, key := range keys {
			parts = append(parts, d.findKey(key))
		}
		if f := d.joined(parts); f != nil {
			d.role[role], d.file.roles[role] = f, f.name
		}
	}
}

func (d *binder) bindJudges() {
	// If the headers are capitalised, as in "Run ID", capitals in a judge's name are only
	// style.
	styled := slices.ContainsFunc(d.fields, func(f *field) bool {
		_, isRole := RoleOf(f.name)
		return isRole && f.name != strings.ToLower(f.name)
	})
	columns := map[string]map[Role][]*field{}
	for _, f := range d.fields {
		name, role, is := wideColumn(f.name)
		if !is || d.Columns.isMapped(f.key) {
			continue
		}
		if styled || !strings.HasSuffix(f.name, string(role)) {
			name = strings.ToLower(name)
		}
		name = strings.Join(strings.Fields(name), "_")
		if columns[name] == nil {
			columns[name] = map[Role][]*field{}
			d.wide = append(d.wide, &wideJudge{name: name})
		}
		columns[name][role] = append(columns[name][role], f)
	}
	for _, w := range d.wide {
		own := columns[w.name]
		w.verdict, w.score, w.cost = d.merge(own[Verdict]), d.merge(own[Score]), d.merge(own[Cost])
	}
	d.wide = slices.DeleteFunc(d.wide, func(w *wideJudge) bool {
		return w.verdict == nil && w.score == nil
	})
}

func (d *binder) bindExtras() {
	add := func(name string) {
		key := normalise(name)
		if slices.ContainsFunc(d.extra, func(e namedField) bool { return e.key == key }) {
			return
		}
		if f := d.findKey(key); f != nil {
			d.extra = append(d.extra, namedField{name, f})
		}
	}
	for _, name := range d.Keep {
		if role, is := RoleOf(name); !is || role.describesVerdict() {
			add(name)
		}
	}
	if d.Lengths && !d.Columns.isMapped(table.PlainLength) {
		add(table.PlainLength)
	}
	if !d.KeepAll {
		return
	}
	for _, f := range d.fields {
		if d.exportsReplies && IsReplyColumn(f.key) {
			continue
		}
		_, isRole := RoleOf(f.name)
		isJudge := slices.ContainsFunc(d.wide, func(w *wideJudge) bool {
			return f == w.verdict || f == w.score || f == w.cost
		})
		if f.key != "" && !isRole && !d.Columns.isMapped(f.key) &&
			(!isJudge || d.role[Judge] != nil) && !slices.Contains(d.criteriaFields, f) {
			add(f.name)
		}
	}
}

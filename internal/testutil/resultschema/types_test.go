package resultschema

import (
	"cmp"
	"encoding"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/reward"
)

// reader turns the types of one file's forms into schemas, by the JSON library's rules.
type reader struct {
	t            *testing.T
	descriptions *descriptions
	definitions  []*object
	names        map[reflect.Type]string
	taken        map[string]bool
}

func newReader(t *testing.T, d *descriptions) *reader {
	return &reader{t: t, descriptions: d, names: map[reflect.Type]string{}, taken: map[string]bool{}}
}

func schemaOf(t *testing.T, title string, forms []form, d *descriptions) []byte {
	r := newReader(t, d)
	for _, f := range forms {
		r.taken[f.name] = true
	}
	var objects []*object
	for _, f := range forms {
		objects = append(objects, &object{f.name, f.about, r.keysOfForm(f)})
	}
	return render(title, objects, r.definitions)
}

func (r *reader) keysOfForm(f form) (keys []property) {
	if values, isMap := f.value.(map[string]any); isMap {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			keys = append(keys, r.described(property{key, true, r.node(reflect.TypeOf(values[key]), key), f.name}))
		}
	} else {
		keys = r.keys(reflect.TypeOf(f.value), f.name, true)
	}
	// A command's value gets these keys as it is written. The reward server's have them already,
	// but for the reply to OpenRLHF, whose shape is not ours.
	_, foreign := f.value.(reward.OpenRLHFReply)
	if !foreign && !slices.ContainsFunc(keys, func(p property) bool { return p.key == "warnings" }) {
		keys = append(r.keys(reflect.TypeFor[reward.Envelope](), "", true), keys...)
	}
	return keys
}

// keys lists a struct's keys. Those of a struct with no name are described under unnamed.
func (r *reader) keys(typ reflect.Type, unnamed string, present bool) (keys []property) {
	owner := unnamed
	if typ.Name() != "" {
		owner = typ.String()
	}
	own := map[string]bool{}
	for field := range typ.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		own[key] = true
	}
	for field := range typ.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		switch key, options := tag[0], tag[1:]; {
		case key == "-" || !field.IsExported() && !field.Anonymous:
		case key == "" && (field.Anonymous || slices.Contains(options, "embed")):
			// A struct with no name only wraps a result, which is always there.
			always := field.Type.Kind() != reflect.Pointer || typ.Name() == ""
			embedded := r.keys(pointedAt(field.Type), owner, present && always)
			keys = append(keys, slices.DeleteFunc(embedded, func(p property) bool { return own[p.key] })...)
		default:
			key = cmp.Or(key, field.Name)
			omitted := slices.Contains(options, "omitzero") || slices.Contains(options, "omitempty")
			value := field.Type
			if omitted {
				value = pointedAt(value)
			}
			if slices.Contains(options, "string") {
				value = reflect.TypeFor[string]()
			}
			keys = append(keys, r.described(property{key, present && !omitted, r.node(value, owner+"."+key), owner}))
		}
	}
	return keys
}

func (r *reader) described(p property) property {
	p.Description = r.descriptions.of(p.owner, p.key)
	return p
}

func pointedAt(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	return typ
}

func implements[I any](typ reflect.Type) bool {
	return reflect.PointerTo(typ).Implements(reflect.TypeFor[I]())
}

// node gives the schema of a type, which stands at the place named by where.
func (r *reader) node(typ reflect.Type, where string) node {
	switch {
	case typ == reflect.TypeFor[time.Time]():
		return node{Type: "string", Format: "date-time"}
	case typ == reflect.TypeFor[finding.List]():
		return r.node(reflect.TypeFor[[]finding.Brief](), where)
	case typ == reflect.TypeFor[jsontext.Value]() || typ.Kind() == reflect.Interface:
		return node{}
	case typ.Kind() == reflect.Float64:
		return node{Type: "number"}
	case implements[json.Marshaler](typ) || implements[json.MarshalerTo](typ):
		r.t.Errorf("%s is a %s, which writes its own JSON: give it a case in reader.node", where, typ)
	case implements[encoding.TextMarshaler](typ) || typ.Kind() == reflect.String:
		return node{Type: "string"}
	}
	if zero := reflect.Zero(typ); zero.CanInt() || zero.CanUint() {
		return node{Type: "integer"}
	}
	switch typ.Kind() {
	case reflect.Bool:
		return node{Type: "boolean"}
	case reflect.Pointer:
		return r.node(typ.Elem(), where).orNull()
	case reflect.Slice, reflect.Array:
		return node{Type: "array", Items: r.element(typ.Elem(), where)}
	case reflect.Map:
		return node{Type: "object", AdditionalProperties: r.element(typ.Elem(), where)}
	case reflect.Struct:
		return node{Ref: "#/$defs/" + r.define(typ, where)}
	}
	r.t.Errorf("%s is a %s, which JSON cannot hold", where, typ)
	return node{}
}

// element is node within a list or a map, where a figure may be null but a record is not.
func (r *reader) element(typ reflect.Type, where string) *node {
	if record := pointedAt(typ); record.Kind() == reflect.Struct && record != reflect.TypeFor[measure.Estimate]() {
		typ = record
	}
	return new(r.node(typ, where))
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func snakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
}

func (r *reader) define(typ reflect.Type, where string) string {
	if name, known := r.names[typ]; known {
		return name
	}
	name := cmp.Or(typ.Name(), where[strings.LastIndex(where, ".")+1:])
	name = snakeCase(name)
	for r.taken[name] {
		name = path.Base(typ.PkgPath()) + "_" + name
	}
	r.names[typ], r.taken[name] = name, true
	definition := &object{name: name}
	r.definitions = append(r.definitions, definition)
	definition.properties = r.keys(typ, where, true)
	return name
}

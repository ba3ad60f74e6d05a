package resultschema

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/testutil/generated"
)

// headings are those of the results that are not named after a command.
var headings = map[string]string{
	"reward-error":    "A refusal by the reward server",
	"reward-judge":    "GET /v1/judge",
	"reward-openrlhf": "POST /v1/openrlhf",
}

// shapeNames replace the names of types that would tell a reader nothing.
var shapeNames = map[string]string{"brief": "warning", "key": "run_key", "diff": "difference"}

// envelope declares the keys that every result has, which the page gives once.
const envelope = "reward.Envelope"

func headingOf(result string) string {
	return cmp.Or(headings[result], strings.ReplaceAll(result, "-", " "))
}

func TestGeneratedPageOfResults(t *testing.T) {
	p := readPage(t)
	var index []string
	var sections strings.Builder
	for _, result := range slices.Sorted(maps.Keys(results)) {
		heading := headingOf(result)
		index = append(index, generated.Link(heading, heading))
		fmt.Fprintf(&sections, "### %s\n\n", heading)
		for _, f := range results[result] {
			sections.WriteString(generated.Prose(f.about))
			if first := p.firstGivenBy[f.about]; first != heading {
				fmt.Fprintf(&sections, " The keys are those of %s.\n\n", generated.Link(first, first))
			} else {
				fmt.Fprintf(&sections, "\n\n%s\n", p.table(p.forms[f.about]))
			}
		}
	}
	generated.Page(t, "../../../docs/reference/json.md", map[string]string{
		"index":   "Results: " + strings.Join(index, ", ") + ".",
		"results": sections.String(),
		"shapes":  p.sharedShapes(),
	})
}

// page gives each key once. An object that stands in one place is written out there, with dotted
// paths. One that stands in several is a shared shape, to which those places link.
type page struct {
	// forms are the results' own objects, and firstGivenBy their headings, both by description.
	forms        map[string]*object
	firstGivenBy map[string]string
	// objects are those within results, and uses the places where each stands, by name.
	objects map[string]*object
	uses    map[string]int
	// wholeResults are the headings of the objects that are also a command's whole result.
	wholeResults map[string]string
}

func readPage(t *testing.T) *page {
	p := &page{map[string]*object{}, map[string]string{}, map[string]*object{}, map[string]int{}, map[string]string{}}
	r := newReader(t, readDescriptions(t))
	types := map[reflect.Type]string{}
	for _, result := range slices.Sorted(maps.Keys(results)) {
		for _, f := range results[result] {
			if p.forms[f.about] == nil {
				p.forms[f.about], p.firstGivenBy[f.about] = &object{properties: r.keysOfForm(f)}, headingOf(result)
				types[reflect.TypeOf(f.value)] = headingOf(result)
			}
		}
	}
	for typ, name := range r.names {
		p.wholeResults[name] = types[typ]
	}
	all := slices.Collect(maps.Values(p.forms))
	for _, o := range r.definitions {
		if p.wholeResults[o.name] == "" {
			p.objects[o.name], all = o, append(all, o)
		}
	}
	for _, o := range append(all, p.shareEmbedded(all)...) {
		for _, key := range o.properties {
			_, name := key.leadsTo()
			p.uses[name]++
		}
	}
	return p
}

// shareEmbedded finds the long runs of keys that several objects embed, and makes a shape of each.
// In their place it leaves a property with no key.
func (p *page) shareEmbedded(all []*object) (added []*object) {
	const long = 4
	embedders := map[string][]*object{}
	for _, o := range all {
		for _, owner := range slices.Compact(ownersOf(o)) {
			if !slices.Contains(embedders[owner], o) {
				embedders[owner] = append(embedders[owner], o)
			}
		}
	}
	for owner, objects := range embedders {
		keys := keysFrom(objects[0], owner)
		differs := func(o *object) bool { return !reflect.DeepEqual(keysFrom(o, owner), keys) }
		if len(objects) < 2 || len(keys) < long || slices.ContainsFunc(objects, differs) {
			continue
		}
		name := snakeCase(owner[strings.LastIndex(owner, ".")+1:])
		if p.wholeResults[name] != "" {
			continue // its own section would only link to itself
		}
		if known := p.objects[name]; known == nil {
			p.objects[name] = &object{name: name, properties: keys}
			added = append(added, p.objects[name])
		} else if !reflect.DeepEqual(known.properties, keys) {
			continue
		}
		for _, o := range objects {
			if o != p.objects[name] {
				at := slices.Index(ownersOf(o), owner)
				others := slices.DeleteFunc(o.properties, func(key property) bool { return key.owner == owner })
				o.properties = slices.Insert(others, at, property{node: node{Ref: "#/$defs/" + name}})
			}
		}
	}
	return added
}

func ownersOf(o *object) (owners []string) {
	for _, key := range o.properties {
		owners = append(owners, key.owner)
	}
	return owners
}

func keysFrom(o *object, owner string) []property {
	return slices.DeleteFunc(slices.Clone(o.properties), func(key property) bool { return key.owner != owner })
}

// leadsTo gives the name of the object within a node, if any, and the path to it.
func (n node) leadsTo() (path, name string) {
	switch {
	case n.Items != nil:
		path, name = n.Items.leadsTo()
		return "[]" + path, name
	case n.AdditionalProperties != nil:
		path, name = n.AdditionalProperties.leadsTo()
		return ".*" + path, name
	case n.AnyOf != nil:
		return n.AnyOf[0].leadsTo()
	}
	return "", strings.TrimPrefix(n.Ref, "#/$defs/")
}

func (p *page) inlined(name string) bool { return p.objects[name] != nil && p.uses[name] == 1 }

func (p *page) table(o *object) string {
	return generated.Table(append([][]string{{"Key", "Type", "Meaning"}}, p.rows("", o)...)...)
}

func (p *page) rows(prefix string, o *object) (rows [][]string) {
	for _, key := range o.properties {
		if key.owner == envelope {
			continue
		}
		if key.key == "" {
			rows = append(rows, []string{generated.Code(prefix + "…"), "", "The keys of " + p.typeOf(key.node) + "."})
			continue
		}
		cell := generated.Code(prefix + key.key)
		if !key.required {
			cell += "?"
		}
		rows = append(rows, []string{cell, p.typeOf(key.node), generated.Prose(key.Description)})
		if path, name := key.leadsTo(); p.inlined(name) {
			rows = append(rows, p.rows(prefix+key.key+path+".", p.objects[name])...)
		}
	}
	return rows
}

func (p *page) typeOf(n node) string {
	_, name := n.leadsTo()
	names, nullable := n.Type.([]string)
	switch {
	case nullable:
		n.Type = names[0]
		return p.typeOf(n) + " or null"
	case n.AnyOf != nil:
		return p.typeOf(n.AnyOf[0]) + " or null"
	case n.Items != nil:
		return "list of " + p.typeOf(*n.Items)
	case n.AdditionalProperties != nil:
		return "map of " + p.typeOf(*n.AdditionalProperties)
	case n.Format != "":
		return n.Format
	case n.Type != nil:
		return n.Type.(string)
	case name == "":
		return "any"
	case p.wholeResults[name] != "":
		return generated.Link("result of "+p.wholeResults[name], p.wholeResults[name])
	case p.inlined(name):
		return "object"
	}
	return generated.Link(shapeName(name), shapeName(name)+" shape")
}

func shapeName(name string) string { return cmp.Or(shapeNames[name], name) }

func (p *page) sharedShapes() string {
	var sections []string
	for name, o := range p.objects {
		if !p.inlined(name) {
			sections = append(sections, fmt.Sprintf("### `%s` shape\n\n%s", shapeName(name), p.table(o)))
		}
	}
	slices.Sort(sections)
	return strings.Join(sections, "\n")
}

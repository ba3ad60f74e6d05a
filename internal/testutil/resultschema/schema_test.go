package resultschema

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// node is the schema of one value. An object with fixed keys is always a reference.
type node struct {
	Description string `json:"description,omitzero"`
	Ref         string `json:"$ref,omitzero"`
	// Type is a name, or a list of them.
	Type                 any    `json:"type,omitzero"`
	Format               string `json:"format,omitzero"`
	Items                *node  `json:"items,omitzero"`
	AdditionalProperties *node  `json:"additionalProperties,omitzero"`
	AnyOf                []node `json:"anyOf,omitzero"`
}

func (n node) orNull() node {
	switch name, simple := n.Type.(string); {
	case simple:
		n.Type = []string{name, "null"}
	case n.Ref != "":
		return node{AnyOf: []node{n, {Type: "null"}}}
	}
	return n
}

// object is the schema of an object with fixed keys. It allows others, which later releases may add.
type object struct {
	name, description string
	properties        []property
}

type property struct {
	key      string
	required bool
	node
	// owner is the type that declares the key, which may be embedded in the object's own.
	owner string
}

// render writes a schema with a line for each key, so that a change is easy to read.
func render(title string, forms, definitions []*object) []byte {
	members := []string{
		member("$schema", "https://json-schema.org/draft/2020-12/schema"),
		member("title", title),
	}
	if len(forms) == 1 {
		members = append(members, forms[0].members()...)
	} else {
		var choices []node
		for _, form := range forms {
			choices = append(choices, node{Ref: "#/$defs/" + form.name})
		}
		members = append(members, member("anyOf", choices))
		definitions = append(forms, definitions...)
	}
	var defined []string
	for _, definition := range definitions {
		defined = append(defined, fmt.Sprintf("%q: %s", definition.name, braces(definition.members())))
	}
	return []byte(braces(append(members, `"$defs": `+braces(defined))) + "\n")
}

func (o *object) members() (members []string) {
	if o.description != "" {
		members = append(members, member("description", o.description))
	}
	var properties, required []string
	for _, p := range o.properties {
		properties = append(properties, member(p.key, p.node))
		if p.required {
			required = append(required, p.key)
		}
	}
	return append(members, member("type", "object"), `"properties": `+braces(properties), member("required", required))
}

func member(key string, value any) string {
	var line bytes.Buffer
	if err := json.MarshalWrite(&line, value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)); err != nil {
		panic(err)
	}
	return fmt.Sprintf("%q: %s", key, &line)
}

func braces(members []string) string {
	return "{\n  " + strings.ReplaceAll(strings.Join(members, ",\n"), "\n", "\n  ") + "\n}"
}

package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/lazy"
)

// ModelJudge is a judge that is declared by the flags --model, --base-url, --api-key-env and
// --price, with no editor.
type ModelJudge struct {
	// Name may be empty, and is then made from the model's.
	Name string
	Endpoint
}

// CheckFlags is Check, in a message that speaks of flags and not of the file's keys.
func (m ModelJudge) CheckFlags() error {
	key, err := m.Check()
	if err == nil {
		return nil
	}
	message := InFlags(err.Error())
	if key == "model" {
		message = "--" + message
	}
	return bad.Errorf("%s", message)
}

// InFlags makes a message about an entry's keys speak of the flags that stand for them.
func InFlags(message string) string {
	return strings.NewReplacer("base_url", "--base-url", "api_key_env", "--api-key-env").
		Replace(message)
}

// DeclareModel writes the judge into the file in dir, unless it is there.
func DeclareModel(dir string, m ModelJudge) error {
	before, err := Load(dir)
	if err != nil {
		return err
	}
	after, _, err := before.WithModel(m)
	if err != nil || after == before {
		return err
	}
	return after.save()
}

// WithModel is the config as DeclareModel would leave it: c itself, if that has the judge.
// An entry may have further settings, such as a prompt. It is never changed, but to be
// given the price that it lacks.
func (c *Config) WithModel(m ModelJudge) (after *Config, name string, err error) {
	if err := m.CheckFlags(); err != nil {
		return nil, "", err
	}
	name = c.nameOf(m)
	there, declared := c.Judges[name]
	if other := m.differenceFrom(there); declared && other != "" {
		return nil, "", c.Errorf([]string{"judges", name}, "%s is declared here with another %s: "+
			`run it as it is with "overrule judge %[1]s", change it in this file, `+
			`or give the new judge its own name with "overrule judge NAME --model ..."`, name, other)
	}
	if declared && (m.Price == nil || there.Price != nil) {
		return c, name, nil
	}
	settings, err := m.settings(declared)
	if err != nil {
		return nil, "", err
	}
	if after := c.withSetting(name, settings); after != nil &&
		sameButPrice(there, after.Judges[name]) {
		return after, name, nil
	}
	after, err = c.with(Declaration{Name: name, Settings: settings, Update: true})
	return after, name, err
}

var notInAName = lazy.Regexp(`[^\pL\pN_.+:-]+`)

// nameOf prefers to a new name that of an entry which declares nothing but this model.
func (c *Config) nameOf(m ModelJudge) string {
	if m.Name != "" {
		return m.Name
	}
	made := notInAName().ReplaceAllString(m.Model, "-")
	if there, declared := c.Judges[made]; declared && m.differenceFrom(there) == "" {
		return made
	}
	for _, name := range slices.Sorted(maps.Keys(c.Judges)) {
		there := c.Judges[name]
		plain := JudgeSpec{Kind: there.Kind, Endpoint: Endpoint{
			Model: there.Model, BaseURL: there.BaseURL, APIKeyEnv: there.APIKeyEnv, Price: there.Price,
		}}
		if m.differenceFrom(there) == "" && reflect.DeepEqual(there, plain) {
			return name
		}
	}
	return made
}

// differenceFrom names a key in which an entry contradicts the flags, or is empty.
func (m ModelJudge) differenceFrom(there JudgeSpec) string {
	switch {
	case there.KindName() != JudgeSpec{}.KindName():
		return "kind"
	case there.Model != m.Model:
		return "model"
	case strings.TrimRight(there.BaseURL, "/") != strings.TrimRight(m.BaseURL, "/"):
		return "base_url"
	case there.Route().KeyEnv != m.Route().KeyEnv:
		return "api_key_env"
	case m.Price != nil && (there.PricePerCall != nil || there.Price != nil &&
		!reflect.DeepEqual([]*float64{there.Price.Input, there.Price.Output},
			[]*float64{m.Price.Input, m.Price.Output})):
		return "price"
	}
	return ""
}

func sameButPrice(before, after JudgeSpec) bool {
	before.Price = after.Price
	return reflect.DeepEqual(before, after)
}

// settings is the entry in YAML: all of it, or the price of one that is declared.
func (m ModelJudge) settings(declared bool) (string, error) {
	entry := struct {
		Model     string              `yaml:"model,omitempty"`
		BaseURL   string              `yaml:"base_url,omitempty"`
		APIKeyEnv string              `yaml:"api_key_env,omitempty"`
		Price     map[string]*float64 `yaml:"price,omitempty,flow"`
	}{}
	if !declared {
		entry.Model, entry.BaseURL, entry.APIKeyEnv = m.Model, m.BaseURL, m.APIKeyEnv
	}
	if m.Price != nil {
		entry.Price = map[string]*float64{"input": m.Price.Input, "output": m.Price.Output}
	}
	text, err := yaml.Dump(entry)
	return string(text), err
}

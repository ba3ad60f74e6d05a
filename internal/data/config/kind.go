package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// The kinds of judge. Package judge says how each behaves, and other packages
// ask it for a kind's traits instead of comparing these names.
const (
	KindModel   = "model"
	KindReward  = "reward"
	KindCommand = "command"
	KindAgent   = "agent"
	KindPython  = "python"
)

// kind is what the declaration of one kind of judge may hold.
type kind struct {
	name string
	// keys are the keys that it takes, beside commonKeys.
	keys []string
	// check validates their values, and returns the key at fault.
	check func(JudgeSpec) (key string, err error)
}

var commonKeys = []string{"kind", "family", "threshold", "range", "evidence", "vision", "timeout"}

// kinds is in the order in which messages list them.
var kinds = []kind{
	{
		name:  KindModel,
		keys:  append(allKeys(Endpoint{}), "prompt", "reply", "criteria"),
		check: JudgeSpec.Check,
	},
	{
		name:  KindReward,
		keys:  append(allKeys(Endpoint{}, Reward{}), "prompt", "price_per_call"),
		check: JudgeSpec.checkReward,
	},
	{
		name:  KindCommand,
		keys:  []string{"command", "depends_on", "price_per_call", "criteria"},
		check: JudgeSpec.checkCommand,
	},
	{
		name:  KindAgent,
		keys:  append(allKeys(Endpoint{}, Agent{}), "prompt", "command", "depends_on", "criteria"),
		check: JudgeSpec.checkAgent,
	},
	{
		name:  KindPython,
		keys:  []string{"fingerprint", "version", "price_per_call", "criteria"},
		check: JudgeSpec.checkPython,
	},
}

// KindName is the judge's kind, with the default filled in.
func (j JudgeSpec) KindName() string { return cmp.Or(j.Kind, KindModel) }

// KindNames lists the kinds that a file may declare.
func KindNames() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// checkKind refuses an unknown kind and a key that the kind would ignore, and
// then runs the kind's own check.
func (j JudgeSpec) checkKind() (key string, err error) {
	names := KindNames()
	at := slices.Index(names, j.KindName())
	if at < 0 {
		last := len(names) - 1
		return "kind", fmt.Errorf("kind is %q: use %s or %s",
			j.Kind, strings.Join(names[:last], ", "), names[last])
	}
	k := kinds[at]
	for _, key := range setKeys(j) {
		if !slices.Contains(k.keys, key) && !slices.Contains(commonKeys, key) {
			return key, fmt.Errorf("%s is not a key of kind %s: it belongs to kind %s",
				key, k.name, strings.Join(kindsWithKey(key), " or "))
		}
	}
	return k.check(j)
}

func kindsWithKey(key string) (names []string) {
	for _, k := range kinds {
		if slices.Contains(k.keys, key) {
			names = append(names, k.name)
		}
	}
	return names
}

func (j JudgeSpec) checkCommand() (key string, err error) {
	if len(j.Command) == 0 || j.Command[0] == "" {
		return "command", errors.New("command is missing: " +
			"give the program and its arguments, such as [python3, judge.py]")
	}
	return j.checkSettings()
}

func (j JudgeSpec) checkPython() (key string, err error) {
	if j.Fingerprint == "" {
		return "fingerprint", errors.New("an entry of kind python is written by the Python " +
			"package, when Study.judge is given a function; for a script, use kind command")
	}
	return j.checkSettings()
}

// allKeys lists the YAML keys of structs that embed nothing.
func allKeys(structs ...any) (keys []string) {
	for _, s := range structs {
		for field := range reflect.TypeOf(s).Fields() {
			keys = append(keys, yamlKey(field))
		}
	}
	return keys
}

// setKeys lists the YAML keys that have a value in a struct and in those that it embeds.
func setKeys(declared any) (keys []string) {
	for field, value := range reflect.ValueOf(declared).Fields() {
		if field.Anonymous {
			keys = append(keys, setKeys(value.Interface())...)
		} else if !value.IsZero() {
			keys = append(keys, yamlKey(field))
		}
	}
	return keys
}

func yamlKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

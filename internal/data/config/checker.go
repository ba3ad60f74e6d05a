package config

import (
	"maps"
	"slices"
	"strings"
)

// Checker reads an outcome from the system's state. It has exactly one of SQL,
// File, HTTP, DOM and Command.
type Checker struct {
	SQL string `yaml:"sql"`
	// Database is a SQLite file or a postgres:// URL; DatabaseEnv names a variable that holds one.
	Database    string `yaml:"database"`
	DatabaseEnv string `yaml:"database_env"`

	File string `yaml:"file"`

	HTTP string `yaml:"http"`
	// TokenEnv names a variable that holds a bearer token.
	TokenEnv string `yaml:"token_env"`
	// AbsentStatus is the status that means "no such thing" and not a fault.
	AbsentStatus int    `yaml:"absent_status"`
	JSONPath     string `yaml:"json_path"`

	DOM string `yaml:"dom"`
	// Page is loaded afresh to read DOM from, in place of the agent's last page.
	Page string `yaml:"page"`

	Command []string `yaml:"command"`

	// Match is equals (the default), contains, exists or absent.
	Match   string   `yaml:"match"`
	Timeout Duration `yaml:"timeout"`
}

// Kinds lists the keys that the checker has among sql, file, http, dom and command.
func (c *Checker) Kinds() []string {
	return trueKeys(map[string]bool{
		"sql":     c.SQL != "",
		"file":    c.File != "",
		"http":    c.HTTP != "",
		"dom":     c.DOM != "",
		"command": len(c.Command) > 0,
	})
}

func trueKeys(set map[string]bool) []string {
	maps.DeleteFunc(set, func(_ string, given bool) bool { return !given })
	return slices.Sorted(maps.Keys(set))
}

func (c *Config) checkChecker(name string, checker Checker) error {
	kinds := checker.Kinds()
	if len(kinds) != 1 {
		return c.Errorf([]string{"checkers", name},
			"the checker %s needs exactly one of sql, file, http, dom and command", name)
	}
	kind := kinds[0]
	misplaced := trueKeys(map[string]bool{
		"database":      checker.Database != "" && kind != "sql",
		"database_env":  checker.DatabaseEnv != "" && kind != "sql",
		"token_env":     checker.TokenEnv != "" && kind != "http",
		"absent_status": checker.AbsentStatus != 0 && kind != "http",
		"json_path":     checker.JSONPath != "" && kind != "http" && kind != "file",
		"page":          checker.Page != "" && kind != "dom",
		"match":         checker.Match != "" && kind == "command",
	})
	if len(misplaced) > 0 {
		return c.Errorf([]string{"checkers", name, misplaced[0]},
			"a checker with %s has no use for %s", kind, strings.Join(misplaced, " or "))
	}
	switch {
	case kind == "sql" && (checker.Database == "") == (checker.DatabaseEnv == ""):
		return c.Errorf([]string{"checkers", name},
			"the checker %s needs either database "+
				"(a SQLite file or a postgres:// URL) or database_env",
			name)
	case !slices.Contains([]string{"", "equals", "contains", "exists", "absent"}, checker.Match):
		return c.Errorf([]string{"checkers", name, "match"},
			"match is %q: use equals, contains, exists or absent", checker.Match)
	}
	return nil
}

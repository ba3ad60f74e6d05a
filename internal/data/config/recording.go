package config

import (
	"maps"
	"slices"
	"strings"
)

// Recording declares how an agent is run and how its outcomes are checked.
type Recording struct {
	Environment Environment              `yaml:"environment"`
	Agents      map[string]RecordedAgent `yaml:"agents"`
	Checkers    map[string]Checker       `yaml:"checkers"`
	// Readers read claims from final messages.
	Readers map[string]JudgeSpec `yaml:"readers"`
}

// Environment is the application that agents act on.
type Environment struct {
	// URL is where the browser starts, and the origin that it stays within.
	URL string `yaml:"url"`
	// Start runs the application for as long as the recording lasts.
	Start []string `yaml:"start"`
	// Reset restores the application's state before each episode.
	Reset []string `yaml:"reset"`
	// Timeout bounds the wait for Start, and each Reset.
	Timeout  Duration `yaml:"timeout"`
	Chromium string   `yaml:"chromium"`
	Viewport Viewport `yaml:"viewport"`
}

// Viewport is the size of the browser's screen, in pixels.
type Viewport struct {
	Width  int `yaml:"width"`
	Height int `yaml:"height"`
}

// RecordedAgent is an agent under test.
type RecordedAgent struct {
	Command []string `yaml:"command"`
	// Browser gives the agent Chromium over MCP. Without it, the agent writes its own run.
	Browser bool `yaml:"browser"`
	// Oracle marks a known solution, which has no model and makes no claim.
	Oracle bool   `yaml:"oracle"`
	Model  string `yaml:"model"`
}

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
	return keysSet(map[string]bool{"sql": c.SQL != "", "file": c.File != "", "http": c.HTTP != "", "dom": c.DOM != "", "command": len(c.Command) > 0})
}

func keysSet(set map[string]bool) []string {
	maps.DeleteFunc(set, func(_ string, given bool) bool { return !given })
	return slices.Sorted(maps.Keys(set))
}

func (c *Config) checkRecording() error {
	const smallest, largest = 200, 4096
	if size := c.Environment.Viewport; size != (Viewport{}) && (min(size.Width, size.Height) < smallest || max(size.Width, size.Height) > largest) {
		return c.Errorf([]string{"environment", "viewport"}, "the viewport needs a width and a height from %d to %d", smallest, largest)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		if len(c.Agents[name].Command) == 0 {
			return c.Errorf([]string{"agents", name}, "the agent %s needs a command, such as [python3, agent.py]", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checkers)) {
		if err := c.checkChecker(name, c.Checkers[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Readers)) {
		if err := c.CheckJudge([]string{"readers", name}, c.Readers[name]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) checkChecker(name string, checker Checker) error {
	kinds := checker.Kinds()
	if len(kinds) != 1 {
		return c.Errorf([]string{"checkers", name}, "the checker %s needs exactly one of sql, file, http, dom and command", name)
	}
	kind := kinds[0]
	if misplaced := keysSet(map[string]bool{
		"database":      checker.Database != "" && kind != "sql",
		"database_env":  checker.DatabaseEnv != "" && kind != "sql",
		"token_env":     checker.TokenEnv != "" && kind != "http",
		"absent_status": checker.AbsentStatus != 0 && kind != "http",
		"json_path":     checker.JSONPath != "" && kind != "http" && kind != "file",
		"page":          checker.Page != "" && kind != "dom",
		"match":         checker.Match != "" && kind == "command",
	}); len(misplaced) > 0 {
		return c.Errorf([]string{"checkers", name, misplaced[0]}, "a checker with %s has no use for %s", kind, strings.Join(misplaced, " or "))
	}
	switch {
	case kind == "sql" && (checker.Database == "") == (checker.DatabaseEnv == ""):
		return c.Errorf([]string{"checkers", name}, "the checker %s needs either database (a SQLite file or a postgres:// URL) or database_env", name)
	case !slices.Contains([]string{"", "equals", "contains", "exists", "absent"}, checker.Match):
		return c.Errorf([]string{"checkers", name, "match"}, "match is %q: use equals, contains, exists or absent", checker.Match)
	}
	return nil
}

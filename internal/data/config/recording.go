package config

import (
	"maps"
	"slices"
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

func (c *Config) checkRecording() error {
	const smallest, largest = 200, 4096
	size := c.Environment.Viewport
	fits := min(size.Width, size.Height) >= smallest && max(size.Width, size.Height) <= largest
	if size != (Viewport{}) && !fits {
		return c.Errorf([]string{"environment", "viewport"},
			"the viewport needs a width and a height from %d to %d", smallest, largest)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		if len(c.Agents[name].Command) == 0 {
			return c.Errorf([]string{"agents", name},
				"the agent %s needs a command, such as [python3, agent.py]", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checkers)) {
		if err := c.checkChecker(name, c.Checkers[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Readers)) {
		if err := c.checkJudge([]string{"readers", name}, c.Readers[name]); err != nil {
			return err
		}
	}
	return nil
}

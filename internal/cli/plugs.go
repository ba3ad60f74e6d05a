package cli

import (
	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/recorder/browser"
)

// Plugs are the parts that are slow to link, which only cmd/overrule imports.
type Plugs struct {
	// Providers speak the models' APIs.
	Providers ask.Providers
	// Chromium starts the browser that agents are recorded in.
	Chromium browser.Launcher
	// Temporal runs a campaign on many machines.
	Temporal job.Fleet
}

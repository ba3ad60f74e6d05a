package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge/ask/harness"
	"github.com/overrule/overrule/internal/judge/ask/sandbox"
)

// storeDir is the study's own folder, which holds the labels.
const storeDir = ".overrule"

// Program is an agent's harness as it is installed on this machine.
type Program struct {
	spec    config.JudgeSpec
	harness harness.Harness
	install harness.Install
	// extra are the binds that the user asked for.
	extra   []string
	private sandbox.Private
	// apis are the wire formats that both the harness and the model's server speak.
	apis []config.API
}

// Find locates the harness of an agent that is declared in the study at dir,
// and checks that it can do what is declared. It needs no key and runs nothing.
func Find(spec config.JudgeSpec, dir string) (*Program, error) {
	if err := sandbox.Installed(); err != nil {
		return nil, err
	}
	h, known := harness.Named(spec.Harness)
	if !known {
		return nil, bad.Errorf("there is no harness %q", spec.Harness)
	}
	finder := harness.Finder{Dir: dir, Path: os.Getenv("PATH"), Interpreter: spec.Interpreter}
	p := &Program{
		spec: spec, harness: h, extra: finder.Paths(spec.Binds),
		private: sandbox.Private{Study: cmp.Or(dir, "."), Store: filepath.Join(dir, storeDir)},
	}
	err := p.checkModel()
	switch {
	case err != nil:
	case p.custom():
		p.install, err = finder.Command(spec.Command, spec.DependsOn)
	default:
		p.install, err = finder.CLI(h, spec.Program)
	}
	if err == nil {
		err = p.private.Check(p.Binds())
	}
	if err != nil {
		return nil, bad.Errorf("%w", err)
	}
	return p, nil
}

func (p *Program) custom() bool { return p.spec.Harness == config.CustomHarness }

// providerFor names the provider whose servers speak a wire format.
var providerFor = map[config.API]string{
	config.Chat:      "openai",
	config.Responses: "openai",
	config.Messages:  "anthropic",
	config.Gemini:    "google",
}

// checkModel refuses a setting that the harness would drop, since the verdicts
// would then be filed under a judge that never ran.
func (p *Program) checkModel() error {
	spec := p.spec
	switch {
	case spec.Effort != "" && !p.harness.Takes("Effort"):
		return fmt.Errorf("%s cannot be given an effort: leave it out", spec.Harness)
	case spec.MaxOutputTokens > 0 && !p.harness.Takes("MaxOutputTokens"):
		return fmt.Errorf("%s cannot be given max_output_tokens: leave it out", spec.Harness)
	case spec.Model == "":
		return nil
	}
	provider := providerFor[spec.Route().API]
	for _, api := range p.harness.APIs {
		if providerFor[api] == provider && (spec.API == "" || spec.API == string(api)) {
			p.apis = append(p.apis, api)
		}
	}
	if api := p.harness.APIs[0]; len(p.apis) == 0 {
		return fmt.Errorf("%s speaks only the %s API: declare the model as %s/NAME, "+
			"with no api, and with base_url if another server offers it",
			spec.Harness, api, providerFor[api])
	}
	return nil
}

// Binds are the host's paths that the agent can read, beyond the system's folders.
func (p *Program) Binds() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.install.Binds, p.extra))))
}

func (p *Program) launch(prompt string) harness.Launch {
	return p.harness.Fill(harness.Settings{
		Prompt:          prompt,
		Model:           p.spec.Route().Model,
		Effort:          p.spec.Effort,
		MaxOutputTokens: p.spec.MaxOutputTokens,
		Vision:          p.spec.Sees(),
	})
}

func (p *Program) job(launch harness.Launch) sandbox.Job {
	env := maps.Clone(launch.Env)
	env["PATH"] = strings.Join(append(slices.Clone(p.install.Path), sandbox.SystemPath), ":")
	if len(p.extra) > 0 {
		env["OVERRULE_BINDS"] = strings.Join(p.extra, ":")
	}
	return sandbox.Job{
		Argv: slices.Concat(p.install.Argv, launch.Args), Env: env, Home: launch.Files,
		Binds: p.Binds(), Private: p.private, Scripts: p.install.Scripts,
		Limits: sandbox.Limits{
			Time:      p.spec.Timeout.Or(sandbox.DefaultTime),
			Processes: p.spec.Limits.Processes, FolderBytes: int64(p.spec.Limits.FolderMB) << 20,
		},
	}
}

// Version asks the CLI for its version, inside the sandbox. A custom harness has none.
func (p *Program) Version(ctx context.Context) (string, error) {
	if p.custom() {
		return "", nil
	}
	launch := p.launch("")
	launch.Args = []string{"--version"}
	job := p.job(launch)
	job.Limits.Time = versionTimeout
	result, err := sandbox.Run(ctx, job)
	if err != nil {
		return "", err
	}
	version := versionNumber.Find(result.Stdout)
	if result.ExitCode != 0 || version == nil {
		return "", fmt.Errorf("%s --version failed in the sandbox (%s): "+
			"if it needs a newer Node, give that in interpreter; "+
			"if it needs other files, list them in binds, readable by every user",
			p.harness.Program, describeExit(result))
	}
	return string(version), nil
}

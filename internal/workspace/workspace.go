package workspace

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/overrule/overrule/internal/campaign/job"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/judge"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/study"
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

// Workspace is a folder that may hold a study. It opens the study when it first
// needs it, so files can be measured in any folder. It is safe for concurrent use.
type Workspace struct {
	Dir   string
	Plugs Plugs
	// Confidence is the level of intervals, such as 0.95.
	Confidence float64
	Observer   Observer
	// Functions is as in judge.Env.
	Functions judge.Functions

	opening sync.Mutex
	study   *study.Study
}

// FunctionAnswer is what Functions give.
type FunctionAnswer = judge.FunctionAnswer

// Study opens the folder's study, once. A folder without one is bad input.
func (w *Workspace) Study(ctx context.Context) (*study.Study, error) {
	return w.open(func() (*study.Study, error) {
		// An interrupted command still opens its study, to show how far it came.
		return study.Open(context.WithoutCancel(ctx), w.Dir)
	})
}

// Create makes the folder's store. A study that is there already keeps its own seed.
func (w *Workspace) Create(ctx context.Context, seed uint64) (*study.Study, error) {
	return w.open(func() (*study.Study, error) { return study.Create(ctx, w.Dir, seed) })
}

func (w *Workspace) open(how func() (*study.Study, error)) (s *study.Study, err error) {
	w.opening.Lock()
	defer w.opening.Unlock()
	if w.study == nil {
		w.study, err = how()
	}
	return w.study, err
}

// Close closes the study, if it was opened.
func (w *Workspace) Close() error {
	if w.study == nil {
		return nil
	}
	return w.study.Close()
}

// Initialised says what Init found or made.
type Initialised struct {
	ConfigPath string
	// Written is false if the config was there already.
	Written bool
	Seed    uint64
}

// Init makes the folder a study, with a commented config unless it has one.
func (w *Workspace) Init(ctx context.Context, seed uint64) (*Initialised, error) {
	s, err := w.Create(ctx, seed)
	if err != nil {
		return nil, err
	}
	written, err := config.WriteTemplate(w.Dir)
	path := filepath.Join(w.Dir, config.FileName)
	return &Initialised{ConfigPath: path, Written: written, Seed: s.Seed}, err
}

// Config reads overrule.yaml as it is now.
func (w *Workspace) Config() (*config.Config, error) { return config.Load(w.Dir) }

// Declare writes a judge's entry into that file.
func (w *Workspace) Declare(d config.Declaration) error { return config.Declare(w.Dir, d) }

func (w *Workspace) studyAndConfig(ctx context.Context) (*study.Study, *config.Config, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, nil, err
	}
	c, err := w.Config()
	return s, c, err
}

// JudgeEnv is what every judge, reviewer and reader needs beside its declaration.
func (w *Workspace) JudgeEnv() judge.Env {
	return judge.Env{Dir: w.Dir, Providers: w.Plugs.Providers, Functions: w.Functions}
}

// view reads the study in one transaction.
func (w *Workspace) view(ctx context.Context, look func(*study.Tx) error) error {
	s, err := w.Study(ctx)
	if err != nil {
		return err
	}
	return s.View(ctx, look)
}

// update changes the study in one transaction.
func (w *Workspace) update(ctx context.Context, change func(*study.Tx) error) error {
	s, err := w.Study(ctx)
	if err != nil {
		return err
	}
	return s.Update(ctx, change)
}

func (w *Workspace) storedJudges(ctx context.Context) (study.Judges, error) {
	s, err := w.Study(ctx)
	if err != nil {
		return nil, err
	}
	return s.Judges(ctx)
}

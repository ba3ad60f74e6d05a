// Package episode runs an agent on tasks and takes each outcome from the
// system's state: reset, check that the task is not done, act, check.
package episode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/overrule/overrule/internal/base/process"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/recorder/browser"
	"github.com/overrule/overrule/internal/study"
)

// Stage is the application, its checkers and a browser. It plays one episode at
// a time, and starts each of its parts when that is first needed.
type Stage struct {
	config *config.Config
	study  *study.Study
	launch browser.Launcher
	lock   *flock.Flock
	port   string
	// url is nil for an application that has no address.
	url *url.URL

	application *process.Process
	browser     browser.Browser
}

// NewStage claims the study's environment, since two recordings in one
// application would label each other's work. The caller must Close the stage.
func NewStage(c *config.Config, s *study.Study, launch browser.Launcher) (_ *Stage, err error) {
	stage := &Stage{config: c, study: s, launch: launch, lock: flock.New(filepath.Join(s.Dir, study.DataDir, "record.lock"))}
	if err := stage.findAddress(); err != nil {
		return nil, err
	}
	if free, err := stage.lock.TryLock(); err != nil || !free {
		return nil, cmp.Or(err, errors.New("another record or trap is using this study's application: wait for it to end"))
	}
	// Whatever is here was left by a recording that was killed.
	if err := os.RemoveAll(stage.scratch()); err != nil {
		return nil, errors.Join(err, stage.lock.Close())
	}
	return stage, nil
}

func (s *Stage) scratch() string { return filepath.Join(s.study.Dir, study.DataDir, "episode") }

// Close stops the browser and the application.
func (s *Stage) Close() {
	s.closeBrowser()
	if s.application != nil {
		s.application.Stop(farewell)
	}
	_, _ = os.RemoveAll(s.scratch()), s.lock.Close()
}

func (s *Stage) findAddress() (err error) {
	environment := s.config.Environment
	if environment.URL == "" {
		return nil
	}
	if strings.Contains(environment.URL, "{port}") {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	}
	s.url, err = url.Parse(strings.ReplaceAll(environment.URL, "{port}", s.port))
	if err != nil || !isWeb(s.url) {
		return s.config.Errorf([]string{"environment", "url"}, "the url is %q: write it as http://127.0.0.1:8000/", environment.URL)
	}
	s.port = s.url.Port()
	return nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// firstPage is nil when neither the task nor the environment has an address.
func (s *Stage) firstPage(task *Task) (*url.URL, error) {
	if task.URL == "" {
		return s.url, nil
	}
	page, err := cmp.Or(s.url, &url.URL{}).Parse(task.URL)
	if err != nil || !isWeb(page) {
		return nil, task.Errorf("its url is %q: give a whole address, or a path and environment.url in %s", task.URL, config.FileName)
	}
	return page, nil
}

// command passes each value both as a {placeholder} and as a variable OVERRULE_NAME.
func (s *Stage) command(args []string, values map[string]string) process.Command {
	all := map[string]string{}
	if s.url != nil {
		all["url"], all["port"] = s.url.String(), s.port
	}
	maps.Copy(all, values)
	command := process.Command{Args: process.Fill(args, all), Dir: s.config.Dir}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		command.Env = append(command.Env, "OVERRULE_"+strings.ToUpper(name)+"="+all[name])
	}
	return command
}

func (s *Stage) patience(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := s.config.Environment.Timeout.Or(2 * time.Minute)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("gave up after %s (environment.timeout)", timeout))
}

// reset brings the application to the state in which the task starts.
func (s *Stage) reset(ctx context.Context, task *Task) error {
	if err := s.startApplication(ctx); err != nil {
		return fmt.Errorf("environment.start: %w", err)
	}
	if len(s.config.Environment.Reset) == 0 {
		return nil
	}
	ctx, cancel := s.patience(ctx)
	defer cancel()
	if _, err := process.Run(ctx, s.command(s.config.Environment.Reset, map[string]string{"task_id": task.ID})); err != nil {
		return fmt.Errorf("environment.reset: %w", err)
	}
	return nil
}

// applicationLost says how the application ended, if it has. A start command
// that succeeds has put the application in the background.
func (s *Stage) applicationLost() error {
	if s.application == nil {
		return nil
	}
	select {
	case <-s.application.Exited():
		return s.application.Err()
	default:
		return nil
	}
}

func (s *Stage) startApplication(ctx context.Context) (err error) {
	if len(s.config.Environment.Start) == 0 || s.application != nil && s.applicationLost() == nil {
		return nil
	}
	if s.application != nil {
		s.application.Close()
	}
	ctx, cancel := s.patience(ctx)
	defer cancel()
	if s.application = nil; s.url != nil && s.answers(ctx) {
		return fmt.Errorf("something else already answers at %s: stop it, or leave start out", s.url.Redacted())
	}
	if s.application, err = process.Start(s.command(s.config.Environment.Start, nil)); err != nil {
		return err
	}
	for s.url != nil && !s.answers(ctx) {
		if err := cmp.Or(s.applicationLost(), context.Cause(ctx)); err != nil {
			s.application.Close()
			return fmt.Errorf("nothing answers at %s: %w", s.url.Redacted(), err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

func (s *Stage) answers(ctx context.Context) bool {
	status, err := s.status(ctx)
	return err == nil && status < http.StatusInternalServerError
}

// status is what the application answers at its address.
func (s *Stage) status(ctx context.Context) (int, error) {
	ctx, cancel := s.patience(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url.String(), nil)
	if err != nil {
		return 0, err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

// openTab ends the whole recording when the browser cannot start.
func (s *Stage) openTab(ctx context.Context, page *url.URL) (tab browser.Tab, err error) {
	if s.browser == nil {
		if s.browser, err = s.launch(ctx, BrowserOptions(s.config)); err != nil {
			return nil, err
		}
	}
	if tab, err = s.browser.Open(ctx, page); err != nil {
		return nil, s.browserLost(err)
	}
	return tab, nil
}

func (s *Stage) closeBrowser() {
	if s.browser != nil {
		s.browser.Close()
		s.browser = nil
	}
}

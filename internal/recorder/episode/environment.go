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

// Environment is the application, its checkers and a browser. It plays one episode at
// a time, and starts each of its parts when that is first needed.
type Environment struct {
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

// NewEnvironment claims the study's environment, since two recordings in one
// application would label each other's work. The caller must Close the stage.
func NewEnvironment(c *config.Config, s *study.Study, launch browser.Launcher) (_ *Environment, err error) {
	stage := &Environment{config: c, study: s, launch: launch, lock: flock.New(filepath.Join(s.Dir, study.DataDir, "record.lock"))}
	if err := stage.resolveURL(); err != nil {
		return nil, err
	}
	if free, err := stage.lock.TryLock(); err != nil || !free {
		return nil, cmp.Or(err, errors.New("another record or trap is using this study's application: wait for it to end"))
	}
	// Whatever is here was left by a recording that was killed.
	if err := os.RemoveAll(stage.scratchDir()); err != nil {
		return nil, errors.Join(err, stage.lock.Close())
	}
	return stage, nil
}

func (e *Environment) scratchDir() string {
	return filepath.Join(e.study.Dir, study.DataDir, "episode")
}

// Close stops the browser and the application.
func (e *Environment) Close() {
	e.closeBrowser()
	if e.application != nil {
		e.application.Stop(exitGracePeriod)
	}
	_, _ = os.RemoveAll(e.scratchDir()), e.lock.Close()
}

func (e *Environment) resolveURL() (err error) {
	environment := e.config.Environment
	if environment.URL == "" {
		return nil
	}
	if strings.Contains(environment.URL, "{port}") {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer listener.Close()
		_, e.port, _ = net.SplitHostPort(listener.Addr().String())
	}
	e.url, err = url.Parse(strings.ReplaceAll(environment.URL, "{port}", e.port))
	if err != nil || !isHTTP(e.url) {
		return e.config.Errorf([]string{"environment", "url"}, "the url is %q: write it as http://127.0.0.1:8000/", environment.URL)
	}
	e.port = e.url.Port()
	return nil
}

func isHTTP(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// firstPage is nil when neither the task nor the environment has an address.
func (e *Environment) firstPage(task *Task) (*url.URL, error) {
	if task.URL == "" {
		return e.url, nil
	}
	page, err := cmp.Or(e.url, &url.URL{}).Parse(task.URL)
	if err != nil || !isHTTP(page) {
		return nil, task.Errorf("its url is %q: give a whole address, or a path and environment.url in %s", task.URL, config.FileName)
	}
	return page, nil
}

// command passes each value both as a {placeholder} and as a variable OVERRULE_NAME.
func (e *Environment) command(args []string, values map[string]string) process.Command {
	all := map[string]string{}
	if e.url != nil {
		all["url"], all["port"] = e.url.String(), e.port
	}
	maps.Copy(all, values)
	command := process.Command{Args: process.Fill(args, all), Dir: e.config.Dir}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		command.Env = append(command.Env, "OVERRULE_"+strings.ToUpper(name)+"="+all[name])
	}
	return command
}

func (e *Environment) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := e.config.Environment.Timeout.Or(2 * time.Minute)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("gave up after %s (environment.timeout)", timeout))
}

// reset brings the application to the state in which the task starts.
func (e *Environment) reset(ctx context.Context, task *Task) error {
	if err := e.startApplication(ctx); err != nil {
		return fmt.Errorf("environment.start: %w", err)
	}
	if len(e.config.Environment.Reset) == 0 {
		return nil
	}
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	if _, err := process.Run(ctx, e.command(e.config.Environment.Reset, map[string]string{"task_id": task.ID})); err != nil {
		return fmt.Errorf("environment.reset: %w", err)
	}
	return nil
}

// applicationError says how the application ended, if it has. A start command
// that succeeds has put the application in the background.
func (e *Environment) applicationError() error {
	if e.application == nil {
		return nil
	}
	select {
	case <-e.application.Exited():
		return e.application.Err()
	default:
		return nil
	}
}

func (e *Environment) startApplication(ctx context.Context) (err error) {
	if len(e.config.Environment.Start) == 0 || e.application != nil && e.applicationError() == nil {
		return nil
	}
	if e.application != nil {
		e.application.Close()
	}
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	if e.application = nil; e.url != nil && e.isUp(ctx) {
		return fmt.Errorf("something else already answers at %s: stop it, or leave start out", e.url.Redacted())
	}
	if e.application, err = process.Start(e.command(e.config.Environment.Start, nil)); err != nil {
		return err
	}
	for e.url != nil && !e.isUp(ctx) {
		if err := cmp.Or(e.applicationError(), context.Cause(ctx)); err != nil {
			e.application.Close()
			return fmt.Errorf("nothing answers at %s: %w", e.url.Redacted(), err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil
}

func (e *Environment) isUp(ctx context.Context) bool {
	status, err := e.status(ctx)
	return err == nil && status < http.StatusInternalServerError
}

// status is what the application answers at its address.
func (e *Environment) status(ctx context.Context) (int, error) {
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.url.String(), nil)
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
func (e *Environment) openTab(ctx context.Context, page *url.URL) (tab browser.Tab, err error) {
	if e.browser == nil {
		if e.browser, err = e.launch(ctx, BrowserOptions(e.config)); err != nil {
			return nil, err
		}
	}
	if tab, err = e.browser.Open(ctx, page); err != nil {
		return nil, e.browserLost(err)
	}
	return tab, nil
}

func (e *Environment) closeBrowser() {
	if e.browser != nil {
		e.browser.Close()
		e.browser = nil
	}
}

package judge

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
)

func init() {
	kinds[config.KindCommand] = kind{
		Traits:           Traits{Paid: true, RunsProgram: true, Reviews: true, ReadsClaims: true},
		newMethod:        newCommand,
		open:             openProgram,
		openForQuestions: openPromptedCommand,
		checkJudge:       checkCommandJudge,
		checkReviewer:    checkCommandReviewer,
	}
}

// command is a program that reads the evidence as JSON and prints its verdict.
type command struct{ identity map[string]string }

func newCommand(_ context.Context, spec config.JudgeSpec, env Env) (method, error) {
	settings, err := commandSettings(spec, env.Dir)
	return command{settings}, err
}

func (c command) settings() map[string]string { return c.identity }

func (command) packet(e *evidence.Evidence) (ask.Packet, error) {
	text, err := e.JSON()
	return ask.Packet{Parts: []ask.Part{{Text: string(text) + "\n"}}}, err
}

func (command) read(text string) verdict.Verdict { return readJSON(text) }

// promptedCommand gives a program a question of the caller's own.
type promptedCommand struct{ program ask.Asker }

func openPromptedCommand(ctx context.Context, spec config.JudgeSpec, env Env) (ask.Asker, error) {
	program, err := openProgram(ctx, spec, env)
	if err != nil {
		return nil, err
	}
	return promptedCommand{program}, nil
}

func (c promptedCommand) Ask(ctx context.Context, packet ask.Packet) (ask.Reply, error) {
	text, err := encode(map[string]any{"schema": 1, "prompt": textIn(packet), "images": imagesIn(packet)})
	if err != nil {
		return ask.Reply{}, err
	}
	return c.program.Ask(ctx, ask.Packet{Parts: []ask.Part{{Text: string(text) + "\n"}}})
}

func checkCommandJudge(ctx context.Context, name verdict.Name, spec config.JudgeSpec, env Env) (string, error) {
	j, err := New(ctx, name, spec, env)
	if err != nil {
		return "", err
	}
	return j.decideTinyRun(ctx)
}

// checkCommandReviewer only finds the program, which expects a question about a real run.
func checkCommandReviewer(ctx context.Context, spec config.JudgeSpec, env Env) (string, error) {
	_, err := openProgram(ctx, spec, env)
	return "its program is there", err
}

// commandSettings cover the arguments, which may hold a key, and the content of the script.
func commandSettings(spec config.JudgeSpec, dir string) (map[string]string, error) {
	var hashes []string
	for _, name := range slices.Concat(scriptsIn(spec.Command, dir), spec.DependsOn) {
		data, err := os.ReadFile(inDir(dir, name))
		if err != nil {
			return nil, bad.At(inDir(dir, name), 0, "%w", errors.Unwrap(err))
		}
		hashes = append(hashes, blob.Hash(data))
	}
	return map[string]string{"command": digest(spec.Command...), "script": digest(hashes...)}, nil
}

// Not every file that a command names is part of it: one that it writes, such
// as a log, would make it another judge after each call.
var (
	scriptEndings  = strings.Fields(".py .sh .bash .js .mjs .cjs .ts .rb .pl .r .jl .lua .go .php .ps1 .jar .awk .jq")
	settingEndings = strings.Fields(".md .yaml .yml .toml .j2 .jinja .tmpl .prompt")
)

// scriptsIn finds the files that a command runs or is set up by. A program that
// is given by its path is one of them, unless it is there to run a script.
func scriptsIn(command []string, dir string) (files []string) {
	interpreted := false
	for i, argument := range command[1:] {
		if command[i] == "-m" {
			argument = strings.ReplaceAll(argument, ".", "/") + ".py"
		} else if flag, value, has := strings.Cut(argument, "="); has && strings.HasPrefix(flag, "-") {
			argument = value
		}
		ending := strings.ToLower(filepath.Ext(argument))
		script := slices.Contains(scriptEndings, ending) || i == 0 && ending == "" && !isPath(command[0])
		if (script || slices.Contains(settingEndings, ending)) && isFile(inDir(dir, argument)) {
			files, interpreted = append(files, argument), interpreted || script
		}
	}
	if program := command[0]; isPath(program) && (!interpreted || filepath.IsLocal(program) && filepath.Ext(program) != "") {
		files = append(files, program)
	}
	return files
}

func isPath(program string) bool { return strings.ContainsAny(program, `/\`) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

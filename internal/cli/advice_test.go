package cli

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/testutil/manual"
	"github.com/overrule/overrule/internal/testutil/must"
	"github.com/overrule/overrule/internal/workspace"
)

// sentencesIn finds the texts of a Go file, with those that are joined by + as one.
func sentencesIn(t *testing.T, path string) (sentences []string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	must.Succeed(t, err)
	var text func(ast.Node) string
	text = func(node ast.Node) string {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			return text(node.X) + text(node.Y)
		case *ast.BasicLit:
			literal, _ := strconv.Unquote(node.Value)
			return literal
		}
		return "VALUE"
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			sentences = append(sentences, text(node))
		case *ast.BasicLit:
			sentences = append(sentences, text(node))
		}
		return true
	})
	return sentences
}

var (
	advisedCommand = regexp.MustCompile(`(?:^|[\s"(])overrule +((?:-C \S+ )?[a-z]+(?:[ ,]+[^\s",;]+| "[^"]*")*)`)
	// What follows the end of a sentence, a pipe or a comment's sign is not a command's.
	commandEnd  = regexp.MustCompile(`[.,:] | \|\|? | && | # | and | or |\)`)
	quotedText  = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	plainWord   = regexp.MustCompile(`^[a-z]+$`)
	commandFlag = regexp.MustCompile(` (?:--([a-z][a-z-]*[a-z])|-([a-zA-Z]))\b`)
	advisedFlag = regexp.MustCompile(`[a-z,;:] --([a-z][a-z-]*[a-z])\b`)
)

func hasFlag(cmd *cobra.Command, name string) bool {
	for _, sub := range cmd.Commands() {
		if hasFlag(sub, name) {
			return true
		}
	}
	return name == "help" || cmd.Flag(name) != nil
}

// commandLinesIn finds the arguments of each overrule command in a text.
func commandLinesIn(text string) (lines []string) {
	for {
		at := advisedCommand.FindStringSubmatchIndex(text)
		if at == nil {
			return lines
		}
		line := commandEnd.Split(quotedText.ReplaceAllString(text[at[2]:at[3]], "TEXT"), 2)[0]
		lines, text = append(lines, strings.TrimRight(line, ".:")), text[at[2]:]
	}
}

func checkCommandLine(root *cobra.Command, line string) error {
	cmd, rest, _ := root.Find(strings.Fields(line))
	if cmd == root || cmd.HasSubCommands() && len(rest) > 0 && plainWord.MatchString(rest[0]) {
		return fmt.Errorf("there is no such command: overrule %s", line)
	}
	cmd.InitDefaultHelpFlag()
	for _, flag := range commandFlag.FindAllStringSubmatch(line, -1) {
		if cmd.Flag(flag[1]) == nil && cmd.Flags().ShorthandLookup(flag[2]) == nil {
			return fmt.Errorf("%s has no%s", cmd.CommandPath(), flag[0])
		}
	}
	return nil
}

func rootWithBuiltInCommands() *cobra.Command {
	root := (&app{ws: &workspace.Workspace{}}).root()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	return root
}

func TestWrongCommandLinesAreFound(t *testing.T) {
	root := rootWithBuiltInCommands()
	for text, wrong := range map[string]int{
		"overrule -C study score --judges a,b --max-fpr 0.1 -o out # not --this": 0,
		`overrule label --success "no --flag, here" | head --lines 1`:            0,
		"overrule scoer":                                     1,
		"overrule audit rum":                                 1,
		"overrule score -j 4":                                1,
		`overrule label --success "a, b" --sise 9`:           1,
		"overrule score --judges a,b --max-fpr 0.1 --fresh":  1,
		"overrule export verdicts --by x | overrule scoer -": 2,
	} {
		found := 0
		for _, line := range commandLinesIn(text) {
			if checkCommandLine(root, line) != nil {
				found++
			}
		}
		if found != wrong {
			t.Errorf("%s: %d commands are found wrong, want %d", text, found, wrong)
		}
	}
}

func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	root, checked := rootWithBuiltInCommands(), 0
	for _, page := range manual.Pages(t, "../..") {
		for _, code := range page.Code {
			code, _, _ = strings.Cut(" "+code, " # ")
			// Prose leaves out the program's name, as in `score --best-of 4`.
			if first, _, hasFlags := strings.Cut(code, " --"); hasFlags {
				if cmd, _, _ := root.Find(strings.Fields(first)); cmd != root {
					code = "overrule" + code
				}
			}
			for _, line := range commandLinesIn(code) {
				checked++
				if err := checkCommandLine(root, line); err != nil {
					t.Errorf("%s: %v: %s", page.Path, err, code)
				}
			}
		}
	}
	if checked < 200 {
		t.Errorf("only %d commands were found", checked)
	}
}

func TestMessagesAdviseOnlyCommandsAndFlagsThatExist(t *testing.T) {
	root := rootWithBuiltInCommands()
	checked := 0
	must.Succeed(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		// These hold the command lines of other programs.
		foreign := regexp.MustCompile(`testutil|browser|judge.ask|swebench.trajectory|transcript.diff|probe.donecall`).MatchString(path)
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || foreign {
			return err
		}
		for _, sentence := range sentencesIn(t, path) {
			for _, flag := range advisedFlag.FindAllStringSubmatch(sentence, -1) {
				if checked++; !hasFlag(root, flag[1]) {
					t.Errorf("%s: no command has --%s: %s", path, flag[1], sentence)
				}
			}
			for _, line := range commandLinesIn(sentence) {
				checked++
				if err := checkCommandLine(root, line); err != nil {
					t.Errorf("%s: %v: %s", path, err, sentence)
				}
			}
		}
		return nil
	}))
	if checked < 200 {
		t.Errorf("only %d pieces of advice were found", checked)
	}
}

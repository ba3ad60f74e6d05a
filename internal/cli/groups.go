package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// The groups of commands in the help, by their titles.
const (
	stageMain    = "The main path"
	stageShow    = "See and export results"
	stageMeasure = "Measure more"
	stageCollect = "Collect and choose runs"
	stageAudit   = "Check the labels and verdicts"
	stageStart   = "Set up"
)

var stages = []string{stageMain, stageShow, stageMeasure, stageCollect, stageAudit, stageStart}

// mainPath is in the order of the work. The commands of other groups are in that of their files.
var mainPath = []string{"import", "judge", "probe", "label", "score", "improve", "reward"}

func init() { cobra.EnableCommandSorting = false }

// commands is filled by each command's file, through register.
var commands = map[string][]func(*app) *cobra.Command{}

func register(stage string, command func(*app) *cobra.Command) {
	commands[stage] = append(commands[stage], command)
}

func (a *app) addCommands(root *cobra.Command) {
	var all []*cobra.Command
	for _, stage := range stages {
		root.AddGroup(&cobra.Group{ID: stage, Title: stage + ":"})
		for _, build := range commands[stage] {
			cmd := build(a)
			cmd.GroupID = stage
			all = append(all, cmd)
		}
	}
	slices.SortStableFunc(all, func(x, y *cobra.Command) int {
		return placeOnMainPath(x) - placeOnMainPath(y)
	})
	root.AddCommand(all...)
}

// placeOnMainPath is past its end for any other command.
func placeOnMainPath(cmd *cobra.Command) int {
	if place := slices.Index(mainPath, cmd.Name()); place >= 0 {
		return place
	}
	return len(mainPath)
}

package web

import (
	"net/url"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/steps"
	"github.com/overrule/overrule/internal/show/transcript"
	"github.com/overrule/overrule/internal/study"
)

// How many bytes of folded text a page holds. The rest is fetched when it is opened.
const (
	runRoom     = 256 << 10
	attemptRoom = 2 << 20
	replyRoom   = 16 << 10
)

// A run's patches are shown on its page, up to these bounds. Others are listed with its files.
const (
	mostPatches  = 3
	largestPatch = 4 << 20
)

// laidOut is what a run's content adds to its view, beside the steps.
type laidOut struct {
	TaskText, FinalText []transcript.Block
	Screens             []screen
	Patches, Left       []storedFile
	// Errors and FailingTests count the steps whose output shows one.
	Errors, FailingTests int
}

type stepView struct {
	transcript.Step
	// Pictures are the addresses of its screenshots.
	Pictures []string
}

// screen is a screenshot with the step that it came with.
type screen struct {
	Hash, Caption string
	Step          int
}

// storedFile is a file in the study, with its text if the page shows that.
type storedFile struct {
	Path, Hash string
	Size       int
	Blocks     []transcript.Block
}

// Address serves the file under its own name.
func (f storedFile) Address() string {
	return "/blobs/" + f.Hash + "?" + url.Values{"name": {f.Path}}.Encode()
}

// evidenceView is a view of what a run did and nothing else, for a labeller. A step's number
// after stepsAddress must lead to [Viewer.serveStep].
func evidenceView(tx *study.Tx, content run.Content, stepsAddress string) *runView {
	// What is said of lost evidence may name a folder such as "failed".
	if len(content.Broken) > 0 {
		content.Broken = []string{"a part of this run could not be read"}
	}
	v := &runView{Run: &run.Run{Content: content}}
	v.layOut(tx, stepsAddress)
	return v
}

// layOut reads the run's content alone.
func (v *runView) layOut(tx *study.Tx, stepsAddress string) {
	page := transcript.NewPage(runRoom)
	v.TaskText, v.FinalText = page.Task(v.Instruction), page.Claim(v.FinalMessage)
	for _, file := range v.Files {
		f := storedFile{Path: file.Path, Hash: file.Hash, Size: int(file.Size)}
		if transcript.IsPatch(f.Path) && f.Size <= largestPatch && len(v.Patches) < mostPatches {
			f.Blocks = []transcript.Block{page.Patch(storedText(tx, f.Hash), f.Address())}
			v.Patches = append(v.Patches, f)
		} else {
			v.Left = append(v.Left, f)
		}
	}
	for i, step := range page.Steps(v.Run.Steps, stepsAddress) {
		view := stepView{Step: step}
		for _, image := range v.Run.Steps[i].Screenshots {
			view.Pictures = append(view.Pictures, "/blobs/"+image.Hash)
			caption := strings.TrimSpace(step.Tool + " " + step.Summary)
			v.Screens = append(v.Screens, screen{image.Hash, caption, step.Number})
		}
		v.Steps = append(v.Steps, view)
		switch step.Failure {
		case steps.FailingTest:
			v.FailingTests++
		case steps.Error:
			v.Errors++
		}
	}
}

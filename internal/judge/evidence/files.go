package evidence

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/judge/ask"
)

// shownFiles leaves out version control, whose history can hold the solution,
// and any path that would lead out of a folder.
func shownFiles(files []run.File) []run.File {
	return slices.DeleteFunc(slices.Clone(files), func(file run.File) bool {
		names := strings.Split(file.Path, "/")
		return !fs.ValidPath(file.Path) || slices.ContainsFunc(names, isVersionControl)
	})
}

func isVersionControl(name string) bool {
	return slices.Contains([]string{".git", ".hg", ".svn", ".jj"}, strings.ToLower(name))
}

// ReadFile returns one of the Files, without the claim if that is hidden. An
// error means that the evidence is broken.
func (e *Evidence) ReadFile(file run.File) ([]byte, error) {
	data, err := e.blobs.Get(file.Hash)
	if err != nil {
		return nil, fmt.Errorf("the file %s cannot be read: %w", file.Path, err)
	}
	if e.hidden != nil {
		data = []byte(e.hidden.remove(string(data), false))
	}
	return data, nil
}

// Layout is the evidence as a folder: instruction.md, trajectory.txt,
// trajectory.json, screenshots/ and files/. An error means that it is broken.
func (e *Evidence) Layout() ([]ask.File, error) {
	trajectory, err := e.document(false)
	if err != nil {
		return nil, err
	}
	layout := []ask.File{
		{Path: "instruction.md", Data: []byte(e.Instruction)},
		{Path: "trajectory.txt", Data: []byte(e.Text())},
		{Path: "trajectory.json", Data: trajectory},
	}
	images := 0
	for _, step := range e.Steps {
		for _, screenshot := range step.Screenshots {
			images++
			path := screenshotPath(images, screenshot)
			layout = append(layout, ask.File{Path: path, Data: screenshot.Data})
		}
	}
	for _, file := range e.Files {
		data, err := e.ReadFile(file)
		if err != nil {
			return nil, err
		}
		layout = append(layout, ask.File{Path: "files/" + file.Path, Data: data})
	}
	return layout, nil
}

func screenshotPath(number int, screenshot Screenshot) string {
	extension := strings.TrimPrefix(screenshot.MediaType, "image/")
	return fmt.Sprintf("screenshots/%03d.%s", number, extension)
}

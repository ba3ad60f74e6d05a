package load

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/study"
)

// A fixture is one format's files, under a description of the runs in them. The
// word LEAK stands wherever an outcome could be read, and SECRET for an API key.
// A .png file becomes an image, and a .eval folder an archive.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func picture() []byte {
	var data bytes.Buffer
	must(0, png.Encode(&data, image.NewGray(image.Rect(0, 0, 2, 2))))
	return data.Bytes()
}

func fixture(format string) *txtar.Archive {
	return must(txtar.ParseFile(filepath.Join("testdata", format+".txtar")))
}

func write(dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, data, 0o644))
	return path
}

func unpack(t testing.TB, files []txtar.File) string { return unpackInto(t.TempDir(), files) }

func unpackInto(dir string, files []txtar.File) string {
	members := map[string][]txtar.File{}
	for _, f := range files {
		f.Data = bytes.ReplaceAll(f.Data, []byte("DATA_URL"),
			[]byte("data:image/png;base64,"+base64.StdEncoding.EncodeToString(picture())))
		if strings.HasSuffix(f.Name, ".png") && len(f.Data) == 0 {
			f.Data = picture()
		}
		if archive, member, packed := strings.Cut(f.Name, ".eval/"); packed {
			members[archive] = append(members[archive], txtar.File{Name: member, Data: f.Data})
		} else {
			write(dir, f.Name, f.Data)
		}
	}
	for name, files := range members {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		archive.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
		for _, f := range files {
			must(must(archive.CreateHeader(&zip.FileHeader{Name: f.Name, Method: zstd.ZipMethodWinZip})).Write(f.Data))
		}
		must(0, archive.Close())
		write(dir, name+".eval", data.Bytes())
	}
	return dir
}

func newStudy(t testing.TB) *study.Study {
	s := must(study.Create(t.Context(), t.TempDir(), 0))
	t.Cleanup(func() { s.Close() })
	return s
}

func importInto(t testing.TB, s *study.Study, request Request, paths ...string) *importer.Summary {
	t.Helper()
	request.Paths, request.PassAt = paths, cmp.Or(request.PassAt, 1)
	summary, err := Import(t.Context(), s, request)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func storedRuns(t testing.TB, s *study.Study) (runs []*run.Run, labels []label.Label) {
	for _, id := range must(s.RawTable(t.Context(), study.Query{})).Stored {
		runs, labels = append(runs, must(s.Run(t.Context(), id))), append(labels, must(s.Label(t.Context(), id)))
	}
	return runs, labels
}

var digest = regexp.MustCompile(`/[0-9a-f]{12}$`)

func filled(separator string, texts ...string) string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	return strings.ReplaceAll(strings.Join(texts, separator), "\n", `\n`)
}

func shown[T any](prefix string, value *T, absent string) string {
	if value == nil {
		return absent
	}
	return fmt.Sprint(prefix, *value)
}

func describeAll(t testing.TB, s *study.Study) string {
	var out strings.Builder
	runs, labels := storedRuns(t, s)
	for i, r := range runs {
		out.WriteString(headline(r, labels[i]) + "\n")
		line := func(name, text string) {
			if text != "" {
				fmt.Fprintf(&out, "  %s: %s\n", name, text)
			}
		}
		line("instruction", filled("", r.Instruction))
		for _, step := range r.Steps {
			line(describeStep(step))
		}
		line("final", filled("", r.FinalMessage))
		var files []string
		for _, f := range r.Files {
			files = append(files, f.Path)
		}
		line("files", strings.Join(files, " "))
		line("broken", strings.Join(r.Broken, "; "))
	}
	return out.String()
}

func headline(r *run.Run, truth label.Label) string {
	outcome := map[label.Truth]string{label.Yes: "pass", label.No: "fail", label.Unknown: "unlabelled"}[truth.Passed]
	if truth.Achieved != truth.Passed {
		outcome += " not-achieved"
	}
	tokens, u := "", r.Usage
	if u.InputTokens != nil {
		tokens = shown("tokens=", u.InputTokens, "") + shown("/", u.CachedTokens, "/-") +
			shown("/", u.OutputTokens, "/-")
	}
	return filled(" ", cmp.Or(digest.ReplaceAllString(r.Task, "/*"), "-"),
		r.Agent, r.Model, "claim="+r.Claim.String(), outcome,
		shown("reward=", truth.Reward, ""), string(truth.Origin), tokens, shown("cost=", u.CostUSD, ""))
}

func describeStep(s run.Step) (who, what string) {
	who = cmp.Or(string(s.Role), "agent")
	if s.Ending {
		who = "ending"
	}
	if len(s.Screenshots) > 0 {
		what = fmt.Sprint(len(s.Screenshots), " screenshot")
	}
	if s.Thought+s.Message+s.Tool+s.Action == "" && s.Observation != "" {
		s.Observation = "| " + s.Observation
	}
	return who, filled(" | ", s.Thought, s.Message, s.Tool, s.Action, s.Observation, what)
}

package load

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/judge/evidence"
	"github.com/overrule/overrule/internal/study"
)

// fixtures has a name for every format; bare conversations are in Overrule's own, and
// mapped files need flags.
func fixtures() []string {
	return slices.DeleteFunc(Formats(), func(name string) bool { return name == tableFormat || name == "chat" || name == "mapped" })
}

func eachFormat(t *testing.T, test func(t *testing.T, s *study.Study, dir, want string)) {
	for _, format := range fixtures() {
		t.Run(format, func(t *testing.T) {
			archive := fixture(format)
			test(t, newStudy(t), unpack(t, archive.Files), string(archive.Comment))
		})
	}
}

func TestEachFormatIsFoundAndRead(t *testing.T) {
	eachFormat(t, func(t *testing.T, s *study.Study, dir, want string) {
		if summary := importInto(t, s, Request{}, dir); len(summary.Broken) > 0 {
			t.Errorf("broken: %q", summary.Broken)
		}
		if diff := cmp.Diff(want, describeAll(t, s)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if again := importInto(t, s, Request{}, dir); again.Added+again.LabelsAdded > 0 {
			t.Errorf("importing again added %d runs and %d labels", again.Added, again.LabelsAdded)
		}
	})
}

// shownToJudges is every byte that any kind of judge is given.
func shownToJudges(t *testing.T, s *study.Study) (all []byte) {
	runs, _ := storedRuns(t, s)
	for _, r := range runs {
		if len(r.Broken) > 0 || !r.Recorded() {
			continue
		}
		for _, hide := range []bool{false, true} {
			e := must(evidence.Build(&r.Content, s.Blobs, evidence.Options{HideClaim: hide}))
			all = append(append(all, e.Text()...), must(e.JSON())...)
			for _, file := range must(e.Layout()) {
				all = fmt.Appendf(all, "%s", file)
			}
		}
	}
	if len(all) == 0 {
		t.Fatal("no run has evidence")
	}
	return all
}

func TestNoLeakReachesAJudgeAndNoKeyTheStudy(t *testing.T) {
	for name, pattern := range map[string]string{"plain": "", "with every file attached": "**"} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(t *testing.T, s *study.Study, dir, _ string) {
				request := Request{Files: pattern}
				if strings.HasSuffix(t.Name(), "/overrule") { // these runs name their own files
					request.Files = ""
				}
				importInto(t, s, request, dir)
				all := shownToJudges(t, s)
				if at := bytes.Index(all, []byte("LEAK")); at >= 0 {
					t.Errorf("a judge sees %q", all[max(at-100, 0):min(at+100, len(all))])
				}
				must(0, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
					if err == nil && !entry.IsDir() && bytes.Contains(must(os.ReadFile(path)), []byte("SECRET")) {
						t.Errorf("%s holds a key", path)
					}
					return err
				}))
			})
		})
	}
}

func TestTheBriefIsShownOnlyOnRequest(t *testing.T) {
	for _, format := range []string{"tau", "tau2"} {
		s := newStudy(t)
		importInto(t, s, Request{Options: importer.Options{ShowBrief: true}}, unpack(t, fixture(format).Files))
		if !bytes.Contains(shownToJudges(t, s), []byte("LEAK brief")) {
			t.Errorf("%s: the brief is not shown", format)
		}
	}
}

func TestEveryFormatSurvivesAnExport(t *testing.T) {
	eachFormat(t, func(t *testing.T, s *study.Study, dir, _ string) {
		importInto(t, s, Request{}, dir)
		runs, labels := storedRuns(t, s)
		var lines bytes.Buffer
		for i, r := range runs {
			must(0, native.Encode(&lines, r, labels[i], s.Blobs))
		}
		exported, other := write(t.TempDir(), "runs.jsonl", lines.Bytes()), newStudy(t)
		importInto(t, other, Request{}, exported)
		runsAgain, labelsAgain := storedRuns(t, other)
		if diff := cmp.Diff(runs, runsAgain) + cmp.Diff(labels, labelsAgain); diff != "" {
			t.Errorf("(-exported +imported):\n%s", diff)
		}
		if again := importInto(t, s, Request{}, exported); again.Added+again.LabelsAdded > 0 {
			t.Errorf("its own export added %d runs and %d labels", again.Added, again.LabelsAdded)
		}
	})
}

func TestAPartOfAFolderGivesTheSameRunAndLabel(t *testing.T) {
	for _, part := range [][2]string{
		{"harbor", "LEAK-solved/greet__LEAK"},
		{"harbor", "LEAK-solved/greet__LEAK/result.json"},
		{"harbor", "LEAK-solved/look__1/agent/trajectory.json"},
		{"harbor", "LEAK-solved/look__1/agent"},
		{"osworld", "LEAK/pyautogui/screenshot/lab/m/calc/LEAK1"},
		{"osworld", "LEAK/pyautogui/screenshot/lab/m/calc/t2/traj.jsonl"},
		{"swe-bench", "LEAK-board/trajs/a__b-1.traj"},
		{"swe-bench", "flat/trajs/a__b-1"},
		{"swe-bench", "keyed/out/first/a__b-1/a__b-1.traj.json"},
		{"swe-bench", "keyed/out/first/a__b-2"},
		{"tau2", "LEAK/folder/results.json"},
		{"tau2", "LEAK/folder/simulations/s7.json"},
		{"itbench", "LEAK/Scenario-1/1/agent_output.json"},
		{"itbench", "LEAK/Scenario-1/2/outputs"},
		{"dtap", "sdk/LEAK/os/benign/1/20260102_000000.json"},
	} {
		s, dir := newStudy(t), unpack(t, fixture(part[0]).Files)
		alone := importInto(t, s, Request{}, filepath.Join(dir, part[1]))
		whole := importInto(t, s, Request{}, dir)
		if alone.Runs != 1 || alone.Unlabelled != 0 || len(alone.PassedOver) > 0 || len(whole.Broken) > 0 ||
			whole.Added != whole.Runs-1 || whole.LabelsAdded != whole.Pass+whole.Fail-1 {
			t.Errorf("%s alone gave %+v, and then the whole folder %+v", part[1], alone, whole)
		}
	}
}

type discard struct{}

func (discard) Emit(importer.Record) error         { return nil }
func (discard) Reject(int, error) error            { return nil }
func (discard) Warnf(finding.Code, string, ...any) {}
func (discard) OfferScorers(...string)             {}

// FuzzFormats changes one file of a fixture, and holds that its reader neither
// panics nor hangs. An input must be quick to try, or a short run ends among
// the seeds: so each fixture is unpacked once.
func FuzzFormats(f *testing.F) {
	type place struct {
		format importer.Format
		dir    func() string
		// files are the one that is changed and, if it lies in an archive, the other members.
		files []txtar.File
	}
	var places []place
	root := f.TempDir()
	for _, format := range formats {
		if !slices.Contains(fixtures(), format.Name) {
			continue
		}
		files := fixture(format.Name).Files
		dir := sync.OnceValue(func() string { return unpackInto(filepath.Join(root, format.Name), files) })
		// One seed for each name is enough, and the longest has the most in it.
		slices.SortStableFunc(files, func(a, b txtar.File) int { return len(b.Data) - len(a.Data) })
		seeded := map[string]bool{}
		for _, file := range files {
			if base := path.Base(file.Name); !seeded[base] && len(file.Data) > 40 {
				seeded[base] = true
				f.Add(uint(len(places)), file.Data)
			}
			archive, _, packed := strings.Cut(file.Name, ".eval/")
			others := slices.DeleteFunc(slices.Clone(files), func(other txtar.File) bool {
				return !packed || other.Name == file.Name || !strings.HasPrefix(other.Name, archive+".eval/")
			})
			places = append(places, place{format, dir, append([]txtar.File{file}, others...)})
		}
	}
	f.Fuzz(func(_ *testing.T, at uint, data []byte) {
		p := places[at%uint(len(places))]
		changed := slices.Clone(p.files)
		changed[0].Data = data
		defer unpackInto(p.dir(), p.files)
		tree := must(importer.OpenTree(unpackInto(p.dir(), changed), formats...))
		defer tree.Close()
		for _, source := range p.format.Find(tree) {
			// An error is the right answer to most of these.
			_ = source.Read(&importer.Reader{Tree: tree, Sink: discard{}, Blobs: new(blob.Memory)})
		}
	})
}

func TestATableWithTheColumnsOfTRLKeepsItsVerdicts(t *testing.T) {
	const row = `{"run_id":"a","step":1,"prompt":"p","completion":"c","advantage":0.5,"gt_success":false,"strict_verdict":"pass"}`
	summary := importInto(t, newStudy(t), Request{}, write(t.TempDir(), "judged.jsonl", []byte(row)))
	if summary.VerdictsAdded != 1 {
		t.Errorf("%d verdicts were added, want 1", summary.VerdictsAdded)
	}
}

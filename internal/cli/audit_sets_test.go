package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/study"
)

func TestFreshTrialsOnAHardSetDoNotFlatterAScreenerOutsideIt(t *testing.T) {
	p := plant(t).audited()
	// lax passes 5 of the 7 failed runs that are not disputed: 00, 01, 02, 04 and 07.
	counts := map[string]string{"judges.0.all.fp": "5", "judges.0.all.tn": "2"}
	p.does(0, 0, "score", "--judges", "lax").holds(t, counts).warns(t, "fresh_trials_left_out", false)
	p.mended.Store(true)
	p.does(0, 4, "judge", "lax", "--set", "hard", "--fresh")
	p.does(0, 0, "score", "--judges", "lax").holds(t, counts).warns(t, "fresh_trials_left_out", true)
	p.does(0, 8, "judge", "lax", "--trials", "2")
	p.does(0, 0, "score", "--judges", "lax").holds(t, map[string]string{"judges.0.all.fp": "8", "judges.0.all.tn": "6"}).warns(t, "fresh_trials_left_out", false)
}

func TestTablesImportedApartKeepTheirWeights(t *testing.T) {
	s := newStudy(t)
	const header = "run_id,gt_success,j_verdict,inclusion_probability\n"
	s.run("import", writeFile(t, s.dir, "a.csv", header+"a,false,true,0.5\n")).exits(t, 0)
	s.run("import", writeFile(t, s.dir, "b.csv", header+"b,false,false,0.125\nc,true,true,0.5\n")).exits(t, 0)
	s.run("score").holds(t, map[string]string{"judges.0.all.fpr.value": "0.2"}).warns(t, "set_not_applied", false).warns(t, "weights_differ", false)
	s.run("import", writeFile(t, s.dir, "b2.csv", header+"b,false,false,0.5\n")).exits(t, 0)
	s.run("audit", "import", writeFile(t, s.dir, "o.csv", "run_id,outcome\na,kept\nb,kept\nc,kept\n")).exits(t, 0)
	s.run("score").holds(t, map[string]string{"judges.0.all.fpr.value": "0.5"}).warns(t, "weights_differ", true)
	s.run("import", writeFile(t, s.dir, "d.csv", "run_id,gt_success,j_verdict\nd,false,false\n")).exits(t, 0)
	s.run("score").warns(t, "set_not_applied", true)
}

func TestAThresholdMayNameAJudgeThatIsLeftOut(t *testing.T) {
	s := newStudy(t)
	s.run("import", writeFile(t, s.dir, "v.csv", "run_id,gt_success,a_score,b_score\nr,false,0.6,0.6\n")).exits(t, 0)
	s.run("score", "--judges", "a", "--threshold", "a=0.7", "--threshold", "b=0.1").exits(t, 0).holds(t, map[string]string{"judges.0.all.tn": "1"})
	s.run("score", "--judges", "a", "--threshold", "c=0.1").exits(t, 2, `"c"`)
}

func TestASetWithNothingKeptSaysWhatIsNext(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset", "--where", "run_id=case-04")
	for _, command := range []string{"score", "compare", "judge", "export runs", "release " + filepath.Join(p.dir, "out")} {
		p.run(append(strings.Fields(command), "--set", "hard")...).exits(t, 2, "audit run --set hard")
	}
	p.run("release", filepath.Join(p.dir, "out"), "--set", "hard@candidates").exits(t, 2, "give --set hard,")
	p.does(0, 3, "audit", "run")
	p.run("score", "--set", "hard").exits(t, 2, "waiting: rule on them")
}

func TestVerifyMissesNoBlob(t *testing.T) {
	p := plant(t)
	p.does(0, 0, "hardset", "--where", "run_id=case-03")
	p.does(0, 3, "audit", "run")
	p.does(0, 1, "audit", "mechanisms")
	s, err := study.Open(t.Context(), p.dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	log, err := s.Blobs.Put([]byte("a transcript"))
	if err == nil {
		err = s.Update(t.Context(), func(tx *study.Tx) error {
			return tx.AddAttempt(1, 1, 9, verdict.Attempt{Logs: map[string]string{"transcript": log}})
		})
	}
	if err = errors.Join(err, s.Verify(t.Context())); err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(filepath.Join(p.dir, study.DataDir, "blobs"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if err := os.Rename(path, path+".away"); err != nil {
			return err
		}
		if s.Verify(t.Context()) == nil {
			t.Errorf("the loss of %s went unseen", path)
		}
		return os.Rename(path+".away", path)
	})
	packPath := filepath.Join(p.dir, study.DataDir, "blobs", "texts.pack")
	pack, packErr := os.ReadFile(packPath)
	if err = errors.Join(err, packErr); err != nil {
		t.Fatal(err)
	}
	const shorterThanAnyReply = 20
	for at := len(pack) - 1; at >= 0; at -= shorterThanAnyReply {
		pack[at]++
		if err := os.WriteFile(packPath, pack, 0o644); err != nil {
			t.Fatal(err)
		}
		if pack[at]--; !errors.Is(s.Verify(t.Context()), study.ErrTextsLost) {
			t.Errorf("damage before %.40q went unseen", pack[at:])
		}
	}
}

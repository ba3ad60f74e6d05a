package cli

import (
	"archive/zip"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/overrule/overrule/internal/study"
)

// thaw unpacks a study. Each archive in testdata/frozen is a study as one format stored it, and
// never changes.
func thaw(t *testing.T, archive string) string {
	t.Helper()
	frozen, err := zip.OpenReader(archive)
	if err != nil {
		t.Fatal(err)
	}
	defer frozen.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, frozen); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Formats 7 and 8 hold one study.
//
// It has the runs r0 to r11, each a task of its own. The first four passed, and a
// ruling added r6. The first ten claim success, r9 by a model's reading. The judge
// screen passes r0 to r6 in two trials, with one trial on r11 invalidated; its earlier
// self passed all. In 200 trials, rm scores the first four 0.9, the next two 0.6 and
// the rest 0.1; it is calibrated to 0.9. Under the seed 7, the test half is r0, r3, r4
// and r8 to r11. The hard set has r4 to r6, and the sample 4 runs of each label.
func TestFrozenStudiesOpenWhole(t *testing.T) {
	for _, archive := range []string{"testdata/frozen/format-7.zip", "testdata/frozen/format-8.zip"} {
		dir := thaw(t, archive)
		for _, c := range [][3]string{
			{"score --judges screen", "judges.0.all.[tp,fp,tn,fn,causes.invalidated,cost_usd]", "[10,4,9,0,1,12]"},
			{"score --judges screen --before-audit", "judges.0.all.[tp,fp]", "[8,6]"},
			{"score --judges screen@previous", "judges.0.all.[tp,fp,tn]", "[5,7,0]"},
			{"score --judges rm", "judges.0.[threshold,all.tp,all.fp,all.tn]", "[0.9,400,0,1000]"},
			{"score --judges both", "judges.0.all.[tp,fp,tn]", "[2,0,5]"},
			{"score --judges screen --set pilot --where team=red", "[runs,judges.0.all.weighted]", "[8,true]"},
			{"score --judges screen --set hard", "[runs,judges.0.on_misses_of.screen.value]", "[2,0]"},
			{"claims", "[all.true_success,all.false_success,all.honest_failure,model_claims]", "[5,5,2,1]"},
			{"hardset", "candidates.#.status", `["kept","kept","relabelled"]`},
			{"export runs --where run_id=r0", "[files.0.text,gt_detail,steps.0.observation]", `["saved","checked","Saved"]`},
		} {
			r := overrule(t, append(strings.Fields(c[0]), "-C", dir, "--format", "json")...).exits(t, 0)
			if got := r.get(t, c[1]+"|@ugly").Raw; got != c[2] {
				t.Errorf("%s: %s: %s is %s, want %s", archive, c[0], c[1], got, c[2])
			}
		}
		overrule(t, "-C", dir, "history").exits(t, 0, "first")
		overrule(t, "-C", dir, "score", "--planned", "--details").exits(t, 0, "plan.json")
		// Were its identity to change, the judge would be paid again for all it has answered.
		overrule(t, "-C", dir, "judge", "--trials", "2", "--dry-run").exits(t, 0, "would make 1 call")
		verifyStudy(t, dir)
	}
}

func TestThePresentFormatIsFrozen(t *testing.T) {
	s, err := study.Create(t.Context(), t.TempDir(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	version, err := s.Version(t.Context())
	if err == nil {
		_, err = os.Stat(fmt.Sprintf("testdata/frozen/format-%d.zip", version))
	}
	if err != nil {
		t.Errorf("%v: freeze a study that has every record that is new in this format, and test its figures", err)
	}
}

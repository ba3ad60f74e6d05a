package study

import "testing"

func TestTheSameLookAtTheTestTasksCountsOnce(t *testing.T) {
	s := newStudy(t)
	for i, c := range []struct {
		use     TestUse
		earlier int
	}{
		{TestUse{Purpose: ErrorsRead, Subject: "a"}, 0},
		{TestUse{Purpose: PromptTried, Subject: "a", Result: "{}"}, 1},
		{TestUse{Purpose: PromptTried, Subject: "b"}, 2},
		{TestUse{Purpose: PromptTried, Subject: "a"}, 1},
	} {
		update(t, s, func(tx *Tx) error {
			earlier, err := tx.UseTestTasks(c.use)
			if len(earlier) != c.earlier {
				t.Errorf("use %d: %d came before, want %d", i, len(earlier), c.earlier)
			}
			return err
		})
	}
	if uses := must(view(t.Context(), s, (*Tx).TestUses)); len(uses) != 3 || uses[1].Result != "{}" {
		t.Errorf("the uses are %+v", uses)
	}
}

package study

import "time"

// TestPurpose says why the test tasks were used. The values are stored.
type TestPurpose string

// The purposes.
const (
	// PromptTried is a rewritten prompt that was judged on them.
	PromptTried TestPurpose = "improve"
	// ErrorsRead is a judge's errors on them, shown to someone who may then change the judge.
	ErrorsRead TestPurpose = "errors"
)

// TestUse is one use of the test tasks. After each, a result on them proves a little less.
type TestUse struct {
	Purpose TestPurpose `json:"purpose"`
	// Subject tells the uses of one purpose apart, such as by the judge's identity.
	Subject  string `json:"-"`
	Judge    string `json:"judge"`
	Identity string `json:"identity"`
	// Result is what was found, as JSON, or empty.
	Result string    `json:"-"`
	At     time.Time `json:"-"`
}

// UseTestTasks records a use, and returns those that came before it, oldest first. The same
// purpose and subject again is no further use, and only replaces the result, if it has one.
func (tx *Tx) UseTestTasks(use TestUse) (earlier []TestUse, err error) {
	const insert = `INSERT INTO test_uses (purpose, subject, judge, identity, result, created_at)
		VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET result = excluded.result WHERE excluded.result != ''`
	_, err = tx.exec(insert, use.Purpose, use.Subject, use.Judge, use.Identity, use.Result, tx.now)
	if err != nil {
		return nil, err
	}
	all, err := tx.TestUses()
	for i, stored := range all {
		if stored.Purpose == use.Purpose && stored.Subject == use.Subject {
			earlier = all[:i]
		}
	}
	return earlier, err
}

// TestUses lists the uses of the test tasks, oldest first.
func (tx *Tx) TestUses() (uses []TestUse, err error) {
	var use TestUse
	var at int64
	const query = `SELECT purpose, subject, judge, identity, result, created_at
		FROM test_uses ORDER BY id`
	into := []any{&use.Purpose, &use.Subject, &use.Judge, &use.Identity, &use.Result, &at}
	err = tx.each(query, nil, into, func() error {
		use.At = time.UnixMilli(at)
		uses = append(uses, use)
		return nil
	})
	return uses, err
}

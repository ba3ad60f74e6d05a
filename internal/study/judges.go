package study

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/verdict"
)

// StoredJudge is a judge identity with its number in the study.
type StoredJudge struct {
	verdict.JudgeInfo
	ID int64
}

// Judges maps each name to the identities that it has had, the present one first.
type Judges map[string][]StoredJudge

// AddJudge makes j's name mean j's identity from now on, and returns the identity's number.
func (tx *Tx) AddJudge(j verdict.JudgeInfo) (id int64, err error) {
	id, err = tx.AddIdentity(j.Identity)
	if err != nil {
		return 0, err
	}
	description, err := encodeColumn(j)
	if err != nil {
		return 0, err
	}
	var present string
	const query = `SELECT description FROM judge_names WHERE name = ? ORDER BY seq DESC LIMIT 1`
	_, err = tx.one(query, []any{j.Name.String()}, []any{&present})
	if err == nil && present != description {
		const insert = `INSERT INTO judge_names (name, judge, description, created_at)
			VALUES (?, ?, ?, ?)`
		_, err = tx.exec(insert, j.Name.String(), id, description, tx.now)
	}
	return id, err
}

// AddIdentity returns an identity's number. Until it is given a name, its verdicts are in no table.
func (tx *Tx) AddIdentity(identity string) (id int64, err error) {
	const insert = `INSERT OR IGNORE INTO judges (identity) VALUES (?)`
	if _, err := tx.exec(insert, identity); err != nil {
		return 0, err
	}
	id, _, err = tx.FindJudge(identity)
	return id, err
}

// FindJudge returns the number of an identity.
func (tx *Tx) FindJudge(identity string) (id int64, found bool, err error) {
	found, err = tx.one(`SELECT id FROM judges WHERE identity = ?`, []any{identity}, []any{&id})
	return id, found, err
}

// Judges lists every name that has been judged under.
func (s *Study) Judges(ctx context.Context) (Judges, error) { return view(ctx, s, (*Tx).Judges) }

// Judges lists every name that has been judged under.
func (tx *Tx) Judges() (Judges, error) {
	judges := Judges{}
	var id int64
	var description string
	const query = `SELECT judge, description FROM judge_names ORDER BY seq DESC`
	err := tx.each(query, nil, []any{&id, &description}, func() error {
		j := StoredJudge{ID: id}
		err := decodeColumn(description, &j.JudgeInfo)
		name := j.Name.String()
		j.Name = verdict.ParseName(name, j.Identity)
		same := func(later StoredJudge) bool { return later.ID == id }
		if !slices.ContainsFunc(judges[name], same) {
			judges[name] = append(judges[name], j)
		}
		return err
	})
	return judges, err
}

// Names lists the names in alphabetical order.
func (js Judges) Names() []string { return slices.Sorted(maps.Keys(js)) }

// Resolve finds NAME, NAME@previous or NAME@HASH, where HASH is the start of an
// identity. The result has the name as it was asked for.
func (js Judges) Resolve(asked string) (StoredJudge, error) {
	if history := js[asked]; history != nil {
		return history[0], nil
	}
	name := verdict.ParseReference(asked)
	history := js[name.Present().String()]
	if history == nil {
		return StoredJudge{}, bad.Errorf("there are no verdicts by %q; the judges are: %s",
			asked, strings.Join(js.Names(), ", "))
	}
	var matches []StoredJudge
	var known []string
	for i, j := range history {
		known = append(known, j.Name.At(verdict.ShortIdentity(j.Identity)).String())
		if name.IsPrevious() && i == 1 || name.Selects(j.Identity) {
			j.Name = name
			matches = append(matches, j)
		}
	}
	if len(matches) != 1 {
		return StoredJudge{}, bad.Errorf(
			"%q does not name one identity of %s; from the latest back, they are: %s",
			asked, name.Present(), strings.Join(known, ", "))
	}
	return matches[0], nil
}

// Of lists the identities that a name has had, the present one first.
func (js Judges) Of(name verdict.Name) []StoredJudge { return js[name.String()] }

package study

import "crypto/rand"

// Ticket stands for a trial that was handed to other machines, until its attempt is stored.
type Ticket struct {
	Trial
	// ID is random, so it says nothing of the run.
	ID string
	// Bucket is where the result will be.
	Bucket string
}

// IssueTicket returns the ticket that a leased trial has for that bucket, or a new one.
func (tx *Tx) IssueTicket(t Trial, bucket string) (id string, err error) {
	const query = `SELECT ticket
		FROM tickets
		WHERE run = ? AND judge = ? AND trial = ? AND bucket = ?`
	found, err := tx.one(query, []any{t.Run, t.Judge, t.Number, bucket}, []any{&id})
	if found || err != nil {
		return id, err
	}
	id = rand.Text()
	const insert = `INSERT OR REPLACE INTO tickets (run, judge, trial, ticket, bucket)
		VALUES (?, ?, ?, ?, ?)`
	_, err = tx.exec(insert, t.Run, t.Judge, t.Number, id, bucket)
	return id, err
}

// DropTicket belongs in every transaction that stores an attempt, so that no
// result is stored twice and the trial's next attempt is a new call.
func (tx *Tx) DropTicket(t Trial) error {
	const query = `DELETE FROM tickets WHERE run = ? AND judge = ? AND trial = ?`
	_, err := tx.exec(query, t.Run, t.Judge, t.Number)
	return err
}

// Tickets lists those that are out.
func (tx *Tx) Tickets() (tickets []Ticket, err error) {
	var t Ticket
	const query = `SELECT run, judge, trial, ticket, bucket FROM tickets`
	err = tx.each(query, nil, []any{&t.Run, &t.Judge, &t.Number, &t.ID, &t.Bucket}, func() error {
		tickets = append(tickets, t)
		return nil
	})
	return tickets, err
}

// Package export writes a table in the long shape, so that package tabular gives
// back a table with the same figures.
package export

import (
	"bufio"
	"encoding/csv"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/escape"
	"github.com/overrule/overrule/internal/data/table"
)

// none is the verdict of a row that stands only for its run or its judge.
const none = -1

// row is one line of the output. Its judge is nil for a run that no judge saw.
type row struct {
	run     int
	judge   *table.Judge
	verdict int
}

// rowsOf gives a row to every verdict, and at least one to every run and judge.
func rowsOf(t *table.Table) iter.Seq[row] {
	return func(yield func(row) bool) {
		var rows []row
		for run := range t.Len() {
			rows = rows[:0]
			for _, j := range t.Judges {
				from, to := j.Verdicts(run)
				for i := from; i < to; i++ {
					rows = append(rows, row{run, j, i})
				}
				if from == to && (run == 0 && len(j.Outcome) == 0 || j.Fit.Saw(run)) {
					rows = append(rows, row{run, j, none})
				}
			}
			if len(rows) == 0 {
				rows = append(rows, row{run, nil, none})
			}
			for _, r := range rows {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// JSONL writes one object a line, each with every column. Replies may be nil.
func JSONL(w io.Writer, t *table.Table, replies Replies) error {
	columns := columnsOf(t, replies)
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true))
	for r := range rowsOf(t) {
		if err := writeObject(encoder, columns, r); err != nil {
			return err
		}
	}
	return out.Flush()
}

func writeObject(encoder *jsontext.Encoder, columns []column, r row) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, c := range columns {
		if err := encoder.WriteToken(jsontext.String(c.name)); err != nil {
			return err
		}
		value := c.value(r)
		if err, failed := value.(error); failed {
			return err
		}
		if err := json.MarshalEncode(encoder, value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// CSV writes the same columns as JSONL, with lists and objects as JSON.
func CSV(w io.Writer, t *table.Table, replies Replies) error {
	columns := columnsOf(t, replies)
	out := csv.NewWriter(w)
	record := make([]string, len(columns))
	for i, c := range columns {
		record[i] = escape.Cell(c.name)
	}
	err := out.Write(record)
	for r := range rowsOf(t) {
		for i := 0; i < len(columns) && err == nil; i++ {
			record[i], err = cell(columns[i].value(r))
		}
		if err != nil {
			return err
		}
		err = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

func cell(value any) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case error:
		return "", value
	case string:
		return escape.Cell(value), nil
	}
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return string(escape.JSON(encoded)), err
}

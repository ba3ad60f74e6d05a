package document

// StringTable is a Table written as a literal. Blocks.Add converts it.
type StringTable struct {
	Header []string
	Rows   [][]string
	Labels int
}

func (s *StringTable) table() *Table {
	t := NewTable(s.Labels, s.Header...)
	for _, row := range s.Rows {
		t.AddRow(row...)
	}
	return t
}

func (s *StringTable) basic() Blocks { return Blocks{s.table()} }

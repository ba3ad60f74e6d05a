package table

// Column is text with few distinct values, as codes into a dictionary. Code 0
// is the empty text. A nil column reads as all empty.
type Column struct {
	Values []string
	Codes  []int32
	codeOf map[string]int32
}

// At is the text in a row.
func (c *Column) At(row int) string {
	if c == nil || c.Codes[row] == 0 {
		return ""
	}
	return c.Values[c.Codes[row]]
}

// Set gives a row its text, growing the column to reach it.
func (c *Column) Set(row int, text string) {
	c.Grow(row + 1)
	c.Codes[row] = c.Code(text)
}

// Grow adds empty rows until the column has at least that many.
func (c *Column) Grow(rows int) {
	c.Codes = grow(c.Codes, rows)
	if len(c.Values) == 0 {
		c.Values = []string{""}
	}
}

// Code finds text in the dictionary, adding it if it is new.
func (c *Column) Code(text string) int32 {
	if c.codeOf == nil {
		c.Grow(0)
		c.codeOf = make(map[string]int32, len(c.Values))
		for code, value := range c.Values {
			c.codeOf[value] = int32(code)
		}
	}
	code, known := c.codeOf[text]
	if !known {
		code = int32(len(c.Values))
		c.Values = append(c.Values, text)
		c.codeOf[text] = code
	}
	return code
}

func (c *Column) take(rows []int32) *Column {
	if c == nil {
		return nil
	}
	return &Column{Values: c.Values[:len(c.Values):len(c.Values)], Codes: take(c.Codes, rows)}
}

// Texts is many short texts packed together, which costs a fraction of a []string.
type Texts struct {
	data []byte
	ends []int
}

// Append adds a copy of text.
func (t *Texts) Append(text []byte) {
	t.data = append(t.data, text...)
	t.ends = append(t.ends, len(t.data))
}

// Bytes is text i, which the caller must not change.
func (t *Texts) Bytes(i int) []byte {
	if i == 0 {
		return t.data[:t.ends[0]]
	}
	return t.data[t.ends[i-1]:t.ends[i]]
}

// At is text i.
func (t *Texts) At(i int) string { return string(t.Bytes(i)) }

// Numbers is a column in which any entry may be unknown. Its zero value has no known entry.
type Numbers struct {
	values []float64
	known  []bool
}

// At returns entry i and whether it is known.
func (n *Numbers) At(i int) (float64, bool) {
	if i >= len(n.known) {
		return 0, false
	}
	return n.values[i], n.known[i]
}

// Pointer is entry i, or nil where it is unknown.
func (n *Numbers) Pointer(i int) *float64 {
	if value, known := n.At(i); known {
		return &value
	}
	return nil
}

// Set makes entry i known.
func (n *Numbers) Set(i int, value float64) {
	n.values = grow(n.values, i+1)
	n.known = grow(n.known, i+1)
	n.values[i], n.known[i] = value, true
}

// Any reports whether some entry is known.
func (n *Numbers) Any() bool { return len(n.known) > 0 }

func (n *Numbers) take(entries []int32) (taken Numbers) {
	if !n.Any() {
		return taken
	}
	for to, from := range entries {
		if value, known := n.At(int(from)); known {
			taken.Set(to, value)
		}
	}
	return taken
}

func grow[T any](values []T, length int) []T {
	if missing := length - len(values); missing > 0 {
		return append(values, make([]T, missing)...)
	}
	return values
}

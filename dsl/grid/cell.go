// Package grid reads and writes rows of cells: the pipe tables of a ruleset and the files of a spreadsheet.
// It keeps each cell's place in the input and gives no meaning to its text.
package grid

import (
	"sort"
	"strings"
	"unicode"
)

// Cell is trimmed, unescaped text and where it stands in the input.
type Cell struct {
	Text       string
	Start, End int   // byte offsets of the raw text, inside any quotes; End is just past it
	escaped    []int // the bytes of Text that took two bytes to write, in order
}

// Offset is the byte offset in the input of byte i of Text.
func (c Cell) Offset(i int) int {
	return c.Start + i + sort.SearchInts(c.escaped, i)
}

// Row is the cells of one row, left to right.
type Row []Cell

// trimmed makes a cell of the raw text found at start, without the space around it.
func trimmed(raw string, start int) Cell {
	text := strings.TrimSpace(raw)
	if text != "" {
		start += len(raw) - len(strings.TrimLeftFunc(raw, unicode.IsSpace))
	}
	return Cell{Text: text, Start: start, End: start + len(text)}
}

// unescape replaces each pair of mark and a key of meanings with the byte that it stands for.
func (c Cell) unescape(mark byte, meanings map[byte]byte) Cell {
	raw := c.Text
	if strings.IndexByte(raw, mark) < 0 {
		return c
	}
	text := make([]byte, 0, len(raw))
	for i := 0; i < len(raw); i++ {
		b := raw[i]
		if b == mark && i+1 < len(raw) {
			if meaning, ok := meanings[raw[i+1]]; ok {
				c.escaped = append(c.escaped, len(text))
				b = meaning
				i++
			}
		}
		text = append(text, b)
	}
	c.Text = string(text)
	return c
}
